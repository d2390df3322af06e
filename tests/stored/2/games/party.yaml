format: dixit-score/2
rules: party
tells: 2
players: [A, B, C, D, E, F]
rounds:
  - storyteller: A
    votes: {A: A, B: A, C: A, D: C, E: C, F: F}
    red: C
  - storyteller: B
    votes: {A: A, B: A, C: A, D: C, E: C, F: F}
    red: C
  - storyteller: C
    votes: {A: A, B: A, C: A, D: C, E: C, F: F}
    red: C
  - storyteller: D
    votes: {A: A, B: A, C: A, D: C, E: C, F: F}
    red: C
  - storyteller: E
    votes: {A: A, B: A, C: A, D: C, E: C, F: F}
    red: C
  - storyteller: F
    votes: {A: A, B: A, C: A, D: C, E: C, F: F}
    red: C
