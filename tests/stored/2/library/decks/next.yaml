format: dixit-deck/2
base: disney
setup: merge
sets:
  - quest
without: [last]
size: 4
seed: 1
