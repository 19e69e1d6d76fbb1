"""Which characters are hanzi, and so are made from strokes; all others are signs."""

# Radicals, the unified ideographs with extension A, the compatibility ideographs, and the later extensions.
HANZI = (("\u2e80", "\u2fdf"), ("\u3400", "\u9fff"), ("\uf900", "\ufaff"), ("\U00020000", "\U0003ffff"))


def is_hanzi(char: str) -> bool:
    return any(first <= char <= last for first, last in HANZI)
