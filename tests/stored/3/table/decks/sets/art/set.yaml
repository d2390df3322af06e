format: dixit-set/3
last_number: 1
cards:
- {number: 1, image: 001.jpg, sha256: cde72d84a5a575288789016eaa1ef514ce173fb49a4cd910ddff7903f9fe8848, width: 20, height: 30, source: 1.jpg, title: Changed here, note: too dark, looks: brown green purple vivid calm, sketch: GnCpOk2winFBk1wjdGtjgWhdkFwtjG0gfF2lfk2YgkxVfqFXcXw-eGI-iDtiZpKQ}
origin:
  places:
  - ../art
  files:
  - {name: 1.jpg, checksum: cde72d84a5a57528}
  table:
  - {number: 1, title: From the table, note: too dark}
