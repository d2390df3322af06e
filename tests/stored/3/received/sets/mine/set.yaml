format: dixit-set/3
last_number: 2
cards:
- {number: 1, image: 001.png, sha256: ddf2473ce0b9cac374d663e2ca5d97df1f6ed70016a0410e6741a6e28254268e, width: 10, height: 14, source: 1.png, original: 3ae1c66a30818ccb69eaee04fd4c2805450d1239d4d7771de94013b4c4c70672, crop: {kind: focus, focus: [50, 50], zoom: 1}, title: Ours, tags: [moon], looks: blue dark cold calm, sketch: AACAAACAAACAAACAAACAAACAAACAAACAAACAAACAAACAAACAAACAAACAAACAAACA, sent: {id: mine/001, decks: [gift], sha256: ddf2473ce0b9cac374d663e2ca5d97df1f6ed70016a0410e6741a6e28254268e, crop: {kind: focus, focus: [50, 50], zoom: 1}, title: Moon, tags: [moon]}}
- {number: 2, sent: {id: mine/002}}
