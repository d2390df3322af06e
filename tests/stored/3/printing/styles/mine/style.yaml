format: dixit-style/1
border: '3'
border_colour: '#000080'
ids: 'yes'
back: back-9b0893aa.png
back_text: Zoë
paper: letter
