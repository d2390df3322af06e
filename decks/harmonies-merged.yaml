# The Harmonies expansion shuffled into the base game: 168 cards, enough for up to eight.
#   dixit check harmonies-merged --players 6
format: dixit-deck/1
base: dixit       # supplies the score track, the voting tokens and the rabbits
setup: merge      # and its cards too
sets:
  - harmonies
