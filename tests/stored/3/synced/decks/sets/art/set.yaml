format: dixit-set/3
last_number: 3
cards:
- {number: 1, image: 001.jpg, sha256: cde72d84a5a575288789016eaa1ef514ce173fb49a4cd910ddff7903f9fe8848, width: 20, height: 30, source: 1.jpg, looks: brown green purple vivid calm, sketch: GnCpOk2winFBk1wjdGtjgWhdkFwtjG0gfF2lfk2YgkxVfqFXcXw-eGI-iDtiZpKQ}
- {number: 2, image: 002.jpg, sha256: 8bd091cbea8d7f29328b5f036cbb3fff8dce33db18f3f4ab61d4e1787dad5f1b, width: 20, height: 30, source: 2.jpg, original: de68fd02bb490969a4bde0b4eeffa82000832fea909a1591aeee06b140911cd9, looks: green purple cheerful, edited: true, sketch: c8SecX2CgYiYormiV4WLYDl-ejB4lINsq8Wmk6yfqZJpxNA5qoKGi12Ga3qWcqRw}
removed:
- {number: 3, image: 003-2.jpg, sha256: ab13376249eeae3319e5e7d2ef66ea0e0717ee62e6d20df0ba63b66de48d6007, width: 20, height: 30, source: 3.jpg, original: e3e9411baffa6c7384d8d8fc31a90f62c30b0583ffbb18a92d1c7bee7a602038, turns: 2, tags: [scary], looks: blue green, sketch: qYmZepSbaGzAWFe4b17JZoFfXVSQetlsTYHBZWS0Z3mKcGi0kJJ8hnaNuVI3xGRG}
origin:
  places:
  - ../art
  files:
  - {name: 1.jpg, checksum: cde72d84a5a57528}
  - {name: 2.jpg, checksum: de68fd02bb490969}
