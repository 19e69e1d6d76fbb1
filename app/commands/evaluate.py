"""Build a font from part of a complete hand, and score it on the rest."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from app.terminal.arguments import add_options
from foundry.core.options import Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "hand", type=Path, metavar="HAND", help="a font file, or a folder or ZIP of character pictures"
    )
    parser.add_argument(
        "--characters", type=Path, metavar="FILE", help="build from these (default: the sheets' 775)"
    )
    parser.add_argument(
        "--picture",
        type=Path,
        default=Path("pairs.png"),
        metavar="OUT.png",
        help="rows of written characters, each above the made ones (default: pairs.png)",
    )
    add_options(parser, "method", "device", "seed")


def run(args: argparse.Namespace) -> int:
    from app.terminal.bars import Bars
    from foundry.intake.characters import read_list
    from foundry.intake.outputs import write_file
    from foundry.reference import bundled
    from foundry.training.evaluation.trial import evaluate

    options = Options(method=args.method, device=args.device, seed=args.seed, charset="gb2312", variants=1)
    given = read_list(args.characters) if args.characters else bundled().sheet_characters()
    with redirect_stdout(sys.stderr), Bars(args.picture.with_suffix(".preview.png")) as bars:
        figures, picture = evaluate(args.hand, given, options, bars)
    print(json.dumps(figures))
    write_file(args.picture, picture)
    return 0
