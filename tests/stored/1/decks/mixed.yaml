format: dixit-deck/1
base: odyssey
setup: merge
sets:
  - set: odyssey
    sample: 20
  - mine
  - set: quest
    sample: 10
exclude: [quest/3]
size: 28
seed: 7
