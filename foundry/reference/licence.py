"""The terms that the reference strokes bring to every font that is derived from them."""

from foundry.reference.packed import DATA

NAME = "Arphic Public License"
COPYRIGHT = "Reference strokes: Copyright (C) 1999 Arphic Technology Co., Ltd."
NOTICE = (
    "The characters that the writer did not write follow the strokes of AR PL KaitiM GB and AR PL UKai, "
    "Copyright (C) 1999 Arphic Technology Co., Ltd., as traced by Make Me a Hanzi. handfont changed them on "
    "this font's creation date: it reshaped the strokes and drew them again in the writer's hand. "
    f"If you pass this font on, you must do so under the {NAME}, with this notice and the licence's text."
)


def text() -> str:
    """The Arphic Public License in full."""
    return (DATA / "ARPHICPL.TXT").read_text("utf-8")
