format: dixit-set/2
back: {image: back.jpg, sha256: 3a4517234f2d0889e70a546d853d737bb05744d7e2de7d9581db0675627f2ebd, width: 40, height: 60, bleed: 3}
last_number: 4
cards:
- {number: 1, image: 001.jpg, sha256: 3189e7229c6dde84b7aab44fedd98be787d0846e4c3260eb44f22d0da2a465a2, width: 90, height: 60, source: 1.jpg, crop: {kind: auto, focus: [87.76, 45.47], zoom: 1, keep: [80.27, 14.58, 95.24, 52.36]}, looks: green calm}
- {number: 2, image: 002-2.jpg, sha256: 6779dc115def5433c230441cd2f066d39b06ade54ea6689e89726f2e2524e304, width: 60, height: 90, source: 2.jpg, folder: summer, original: 16ebaec22a8b2ffd7dee59a96c3dacbfa6e3dd8cb928c99236edfac55031142d, turns: 1, crop: {kind: focus, focus: [60, 30], zoom: 2}, looks: green yellow purple}
- {number: 3, image: 003.jpg, sha256: 1116cd26c2ced360adf0432dae3010c6ed3ba2125826fcea348645cc7dac4bea, width: 90, height: 60, source: 3.jpg, folder: summer, crop: {kind: whole}, looks: green pink blue cheerful}
- {number: 4, image: 004.jpg, sha256: 2c70df804325253d3c18c6cae789e1829a0a39f798a0f27e865e9b06f16a0bb2, width: 86, height: 126, bleed: 3, source: 4.jpg, folder: summer, looks: green yellow blue}
