format: dixit-cuts/1
# Corners are in per cent of the page as shown, clockwise from the card's own top left.
pages:
  - source: sheet.png
    cuts:
      - {corners: [[0, 0], [50, 0], [50, 100], [0, 100]]}
      - {corners: [[50, 0], [100, 0], [100, 100], [50, 100]], back: true, shape: 1.5, radius: 4.0}
sources:
- source: sheet.png
  sha256: 594dd739d92a507a701b018b01069d1ab035cb7502caa4b9c443b9929aa83af1
  pictures:
  - e715824d914894144d54ab53917e78a9ab25dfb21bc777385078c7fec756599f
  - 9cfafcb11cb79003322363de17de8760b1cce5ea691e667292eeb6c72474cb4e
