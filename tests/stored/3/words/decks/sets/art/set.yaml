format: dixit-set/3
last_number: 24
cards:
- {number: 1}
- {number: 2, title: 'Oma, 1974', artist: Zoë, note: 'too dark

    ask Ben'}
- {number: 3}
- {number: 4}
- {number: 5}
- {number: 6}
- {number: 7}
- {number: 8}
- {number: 9}
- {number: 10}
- {number: 11}
- {number: 12}
- {number: 13}
- {number: 14}
- {number: 15}
- {number: 16}
- {number: 17}
- {number: 18}
- {number: 19}
- {number: 20}
- {number: 21}
- {number: 22}
- {number: 23}
- {number: 24}
