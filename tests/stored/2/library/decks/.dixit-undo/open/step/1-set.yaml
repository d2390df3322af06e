format: dixit-set/2
last_number: 2
cards:
- {number: 1, image: 001.jpg, sha256: 76e332d8f3a09032aa2c5731d1fc705278c7d05054b907bca3b96ebf3b31ecc5, width: 20, height: 30, source: 1.jpg, looks: blue green purple cheerful calm}
former:
- {number: 2, sha256: 0958a4c4d0b5643de3462e4c01e9cc6313deae53816e0161022ecaca38d09acb}
