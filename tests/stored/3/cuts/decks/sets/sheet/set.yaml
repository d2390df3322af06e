format: dixit-set/3
back: {image: back.png, sha256: 9cfafcb11cb79003322363de17de8760b1cce5ea691e667292eeb6c72474cb4e, width: 20, height: 30}
last_number: 1
cards:
- {number: 1, image: 001.png, sha256: e715824d914894144d54ab53917e78a9ab25dfb21bc777385078c7fec756599f, width: 20, height: 30, source: sheet.png#1, looks: turquoise vivid cold calm, sketch: AICAAICAAICAAICAAICAAICAAICAAICAAICAAICAAICAAICAAICAAICAAICAAICA}
origin:
  places:
  - ../sheet.png
  files:
  - {name: sheet.png, checksum: 594dd739d92a507a}
