format: dixit-cuts/1
pages:
  - source: sheet.png
    cuts:
      - corners: [[0, 0], [50, 0], [50, 100], [0, 100]]
      - {corners: [[50, 0], [100, 0], [100, 100], [50, 100]], back: true, shape: 1.5, radius: 4}
