"""What any of our pages needs: the server, the guard before it, and in static/ the scripts and styles they share."""

import hmac


# It stands here so that reading a game's seats does not load the server's libraries.
def same_secret(given: str | None, kept: str | None) -> bool:
    """Compares in constant time. An empty secret matches nothing."""
    if not given or not kept:
        return False
    return hmac.compare_digest(ascii(given), ascii(kept))
