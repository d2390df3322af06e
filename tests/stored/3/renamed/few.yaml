format: dixit-deck/3
sets:
  - after
size: 5
seed: 7
drawn_as: {after: before}  # keeps the draw as it was before a set was renamed
