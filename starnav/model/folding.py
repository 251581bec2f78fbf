"""Comparing text as people mean it."""

import unicodedata


def folded(text: str) -> str:
    """Text as it is compared: without letter case, accents or curly apostrophes."""
    if text.isascii():
        return text.strip().lower()
    plain = unicodedata.normalize("NFKD", text.strip().casefold().replace("’", "'"))
    return "".join(letter for letter in plain if not unicodedata.combining(letter))
