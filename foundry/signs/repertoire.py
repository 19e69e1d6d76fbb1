"""Which signs every font has, and how they are related."""

import unicodedata
from functools import cache

from foundry.signs.references import references


def _gb2312_row(row: int) -> str:
    cells = (bytes([0xA0 + row, 0xA0 + cell]).decode("gb2312", "ignore") for cell in range(1, 95))
    return "".join(cells)


# Advances in ems.
SPACES = {
    " ": 0.3,
    "\u00a0": 0.3,
    "\u2002": 0.5,
    "\u2003": 1.0,
    "\u2009": 0.17,
    "\u200b": 0.0,
    "\u202f": 0.17,
    "\u3000": 1.0,
}
NUMERALS = "一二三四五六七八九十"  # their references serve only inside ㈠ to ㈩
ACCENTED = "àáâãäçèéêëìíîïñòóôõöùúûüýÿÀÁÂÃÄÇÈÉÊËÌÍÎÏÑÒÓÔÕÖÙÚÛÜÝĀǍĒĚĪǏŌǑŪǓńňǹḿ"
SUPERSCRIPTS, SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱᵃᵇᵐˣ™", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢₖₘₙₓ"
FRACTIONS = "¼½¾⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
OTHER_COMPOUNDS = "ⅰⅱⅲⅳⅴⅵⅶⅷⅸⅹ⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳℉㎎㎏㎜㎝㎞㎡㎥￥"
BOXED = {"☑": "✓", "☒": "✗"}
# Each of the first signs is written just like the one below it.
SAME = {
    **dict(zip(
        "―─‐‑−´¯µɡ〜˚⁄∣∼⋅∙∆⩽⩾☐✔✘✕❤‧ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο",
        "——--–ˊˉμg～°/|~··Δ≤≥□✓✗✗♥・ABEZHIKMNOPTYXo",
        strict=True,
    )),
    **dict(zip("﹐﹑﹒﹔﹕︰﹖﹗", "，、．；：：？！", strict=True)),  # Big5's small forms
}  # fmt: skip

# A sign that was not written is made from one that was, if it can be.
ALIKE = (
    "cC",
    "oO",
    "sS",
    "vV",
    "wW",
    "xX",
    "zZ",
    ",’",
    "，’",
    ".·",
    "·・",
    "。°",
    "-–",
    "aɑ",
    "○〇",
    "'′",
    "✓√",
    "✗×",
    "…⋯",
)
OPPOSITE = (
    "()",
    "[]",
    "{}",
    "<>",
    "（）",
    "［］",
    "｛｝",
    "《》",
    "〈〉",
    "【】",
    "〖〗",
    "〔〕",
    "「」",
    "『』",
    "“”",
    "‘’",
    "←→",
    "↑↓",
    "⊂⊃",
    "⇒⇐",
)

# In columns these move to the right, lie on their side, or give way to corner brackets.
STOPS, TALL_STOPS = "，。、．", "：；！？"
TURNED = "（）［］｛｝《》〈〉【】〖〗〔〕「」『』—―─…⋯～〜＿－＝"
CORNER_QUOTES = {"“": "『", "”": "』", "‘": "「", "’": "」"}
HALF_WIDTH = STOPS + TALL_STOPS + TURNED[: TURNED.index("—")] + "“”"  # their ink keeps to half of the em
JOINING = "—―─…⋯＿￣﹏"  # two of these in a row are one line
NARROWED = "“”"


@cache
def repertoire() -> str:
    """Every sign with ink that a font has, written or not."""
    rows = "".join(map(_gb2312_row, (1, 2, 3, 6, 8)))
    compounds = ACCENTED + SUPERSCRIPTS + SUBSCRIPTS + FRACTIONS + OTHER_COMPOUNDS
    every = {*references(), *rows, *compounds, *BOXED, *SAME}
    return "".join(sorted(every.difference(SPACES, NUMERALS)))


@cache
def decomposition(char: str) -> tuple[str, str]:
    """Unicode's kind of decomposition, such as "wide" or "circle", and what it gives."""
    words = unicodedata.decomposition(char).split()
    kind = words.pop(0).strip("<>") if words and words[0].startswith("<") else ""
    return kind, "".join(chr(int(word, 16)) for word in words)


def vertical_codes() -> dict[str, str]:
    """For each code point that Unicode gives a vertical form, the sign that it is the form of."""
    forms = map(chr, (*range(0xFE10, 0xFE1A), *range(0xFE31, 0xFE49)))
    bases = {form: decomposition(form)[1] for form in forms}
    bases = {form: chr(ord(base) + 0xFEE0) if "!" <= base <= "~" else base for form, base in bases.items()}
    return {form: base for form, base in bases.items() if base and base in STOPS + TALL_STOPS + TURNED}
