format: dixit-manifest/2
name: mine
base: null
back: {image: backs/back.png, sha256: 9b0893aa6a57059a63baa68203cadcb905e20b8f846de9262936e8812716a1b3}
cards:
- {id: mine/001, image: cards/mine-001.jpg, sha256: 5745bcc3d4f027ba963ed25f146729c142a75ee4e62edb79061db169033496cf, tags: [moon], looks: blue purple green cold}
- {id: mine/002, image: cards/mine-002.jpg, sha256: 48ce2d41871f8d9fbe1ee21d2675faf9fc81572b10610308653f75e67d25730d, looks: green pink turquoise}
