format: dixit-deck/3
sets:
  - set: quest
    cards: [2, 4]
    by_chance: true
    apart_from: [tonight]
