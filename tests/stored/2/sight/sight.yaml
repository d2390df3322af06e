format: dixit-sight/1
bots_see: true
model: models/siglip2
