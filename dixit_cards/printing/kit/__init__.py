"""The kit: the printed rest of a game. `sheets` shows the whole flow."""
