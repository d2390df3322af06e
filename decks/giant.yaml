# Every official set, with pieces for twelve.
#   dixit check giant --players 12
format: dixit-deck/1
base: odyssey
sets: [dixit, quest, journey, origins, daydreams, memories, revelations, harmonies, anniversary, mirrors]

# For a fresh hundred tonight, drawn evenly from all, take away these two # and change the seed.
# `dixit show giant` then tells which cards to pull from which box.
# size: 100
# seed: 1
