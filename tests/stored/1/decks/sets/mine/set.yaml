format: dixit-set/1
back: {image: back.png, sha256: 016643826a6f9405e1dfb1f007676591430668805041f198c4e8481fbd9241eb, width: 8, height: 12, rim: true}
last_number: 3
cards:
- {number: 1, image: 001.jpg, sha256: 5745bcc3d4f027ba963ed25f146729c142a75ee4e62edb79061db169033496cf, width: 8, height: 12, rim: true, source: 1.jpg, tags: [moon], looks: blue purple green cold}
- {number: 2, image: 002.jpg, sha256: 48ce2d41871f8d9fbe1ee21d2675faf9fc81572b10610308653f75e67d25730d, width: 8, height: 12, rim: true, source: 2.jpg, looks: green pink turquoise}
former:
- {number: 3, sha256: 6a8e677a61a1d5a6c0854acedc978f7ac7f7fdd96f80a4046cf9774591f060cf}
