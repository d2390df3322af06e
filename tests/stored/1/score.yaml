format: dixit-score/1
rules: harmonies
target: 10
players: [Ana, Ben, Cléo]
rounds:
  - storyteller: Ana
    clue: homesick
    votes: {Ben: Ana, Cléo: Ben}
