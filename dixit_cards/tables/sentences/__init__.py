"""The whole sentences that every table says about a game. Each function takes the reader's language first."""
