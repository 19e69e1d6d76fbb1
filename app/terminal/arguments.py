"""Arguments that several commands take."""

import argparse
from pathlib import Path
from typing import Any, get_args

from foundry.core.options import (
    MAX_SLANT,
    MAX_VARIANTS,
    MAX_WEIGHT,
    MIN_WEIGHT,
    Charset,
    Device,
    Method,
    Options,
    Script,
    Spacing,
)

# Each field of `Options`: its meaning, and how argparse reads it.
OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "name": ("what font menus call it", {}),
    "device": ("where the networks run", {"choices": get_args(Device)}),
    "seed": ("on the CPU, the same seed gives the same result", {"type": int, "metavar": "N"}),
    "method": (
        "'paper' draws strokes as FontRL does, reuses no ink, and takes many hours on a CPU",
        {"choices": get_args(Method)},
    ),
    "charset": (
        "the hanzi of the standard table, those of GB2312 alone, or all that can be made",
        {"choices": get_args(Charset)},
    ),
    "also": ("further characters to put in the font, such as those of a name", {"metavar": "CHARACTERS"}),
    "script": ("the characters that you write in", {"choices": get_args(Script)}),
    "variants": (f"forms of each common character, 1 to {MAX_VARIANTS}", {"type": int, "metavar": "N"}),
    "weight": (
        f"the pen's width against yours, {MIN_WEIGHT} to {MAX_WEIGHT}",
        {"type": float, "metavar": "W"},
    ),
    "spacing": ("set hanzi as close as you write them, or on an even grid", {"choices": get_args(Spacing)}),
    "slant": (
        f"lean further to the right, {-MAX_SLANT} to {MAX_SLANT}",
        {"type": float, "metavar": "DEGREES"},
    ),
    "tidy": (
        "0 keeps your hand as it is, and 1 evens its sizes and tilt",
        {"type": float, "metavar": "0..1"},
    ),
}


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="a photo, scan or PDF of sheets or of any page of handwriting, a picture named like U+6C38.png, "
        "or a folder or ZIP of those",
    )
    parser.add_argument(
        "--text",
        type=Path,
        metavar="FILE",
        help="what your pages of handwriting say, if you have it typed; it may differ a little",
    )


def add_options(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        (meaning, kind), default = OPTIONS[name], getattr(Options, name)
        shown = "" if default == "" else f" (default: {default})"
        parser.add_argument(f"--{name}", default=default, help=meaning + shown, **kind)
