"""The table on people's phones. Only `server` and `guard` need the `phones` extra."""
