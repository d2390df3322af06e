format: dixit-printer/1
long_edge: [1.5, -0.5]
