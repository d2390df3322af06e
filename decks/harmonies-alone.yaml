# The Harmonies cards in place of the base game's: 84 cards, best with four.
#   dixit check harmonies-alone
format: dixit-deck/1
base: dixit       # supplies the pieces
setup: replace    # but none of its cards
sets:
  - harmonies
