format: dixit-manifest/3
name: art
base: null
cards:
- {id: art/001, image: null, sha256: null}
- {id: art/002, image: null, sha256: null, title: 'Oma, 1974', artist: Zoë}
- {id: art/003, image: null, sha256: null}
- {id: art/004, image: null, sha256: null}
- {id: art/005, image: null, sha256: null}
- {id: art/006, image: null, sha256: null}
- {id: art/007, image: null, sha256: null}
- {id: art/008, image: null, sha256: null}
- {id: art/009, image: null, sha256: null}
- {id: art/010, image: null, sha256: null}
- {id: art/011, image: null, sha256: null}
- {id: art/012, image: null, sha256: null}
- {id: art/013, image: null, sha256: null}
- {id: art/014, image: null, sha256: null}
- {id: art/015, image: null, sha256: null}
- {id: art/016, image: null, sha256: null}
- {id: art/017, image: null, sha256: null}
- {id: art/018, image: null, sha256: null}
- {id: art/019, image: null, sha256: null}
- {id: art/020, image: null, sha256: null}
- {id: art/021, image: null, sha256: null}
- {id: art/022, image: null, sha256: null}
- {id: art/023, image: null, sha256: null}
- {id: art/024, image: null, sha256: null}
