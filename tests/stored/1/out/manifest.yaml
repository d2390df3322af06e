format: dixit-manifest/1
name: mixed
base: odyssey
cards:
- {id: odyssey/002, image: null, sha256: null}
- {id: odyssey/003, image: null, sha256: null}
- {id: odyssey/007, image: null, sha256: null}
- {id: odyssey/008, image: null, sha256: null}
- {id: odyssey/011, image: null, sha256: null}
- {id: odyssey/012, image: null, sha256: null}
- {id: odyssey/015, image: null, sha256: null}
- {id: odyssey/031, image: null, sha256: null}
- {id: odyssey/042, image: null, sha256: null}
- {id: odyssey/043, image: null, sha256: null}
- {id: odyssey/057, image: null, sha256: null}
- {id: odyssey/059, image: null, sha256: null}
- {id: odyssey/062, image: null, sha256: null}
- {id: odyssey/067, image: null, sha256: null}
- {id: odyssey/076, image: null, sha256: null}
- {id: odyssey/077, image: null, sha256: null}
- {id: mine/001, image: cards/mine-001.jpg, sha256: 5745bcc3d4f027ba963ed25f146729c142a75ee4e62edb79061db169033496cf, tags: [moon], looks: blue purple green cold}
- {id: mine/002, image: cards/mine-002.jpg, sha256: 48ce2d41871f8d9fbe1ee21d2675faf9fc81572b10610308653f75e67d25730d, looks: green pink turquoise}
- {id: quest/005, image: null, sha256: null}
- {id: quest/009, image: null, sha256: null}
- {id: quest/011, image: null, sha256: null}
- {id: quest/016, image: null, sha256: null}
- {id: quest/030, image: null, sha256: null}
- {id: quest/031, image: null, sha256: null}
- {id: quest/037, image: null, sha256: null}
- {id: quest/064, image: null, sha256: null}
- {id: quest/072, image: null, sha256: null}
- {id: quest/078, image: null, sha256: null}
