format: dixit-deck/2
base: disney
setup: merge
sets:
  - set: disney
    cards: [3, 24, 29, 35]
  - set: quest
    cards: [30, 64, 67, 80]
