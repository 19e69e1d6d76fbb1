"""Arguments that several commands take."""

import argparse
from pathlib import Path
from typing import Any, get_args

from foundry.core.options import MAX_VARIANTS, MAX_WEIGHT, MIN_WEIGHT, Charset, Device, Method, Options

# Each field of `Options`: its meaning, and how argparse reads it.
OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "name": ("what font menus call it", {}),
    "device": ("where the networks run", {"choices": get_args(Device)}),
    "seed": ("on the CPU, the same seed gives the same result", {"type": int, "metavar": "N"}),
    "method": (
        "'paper' draws strokes as FontRL does, reuses no ink, and takes many hours on a CPU",
        {"choices": get_args(Method)},
    ),
    "charset": ("6763 hanzi, or 9574 with traditional ones", {"choices": get_args(Charset)}),
    "variants": (f"forms of each common character, 1 to {MAX_VARIANTS}", {"type": int, "metavar": "N"}),
    "weight": (
        f"the pen's width against yours, {MIN_WEIGHT} to {MAX_WEIGHT}",
        {"type": float, "metavar": "W"},
    ),
}


def add_inputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="a photo, scan or PDF of sheets, a picture named like U+6C38.png, or a folder or ZIP of those",
    )


def add_options(parser: argparse.ArgumentParser, *names: str) -> None:
    for name in names:
        (meaning, kind), default = OPTIONS[name], getattr(Options, name)
        parser.add_argument(f"--{name}", default=default, help=f"{meaning} (default: {default})", **kind)
