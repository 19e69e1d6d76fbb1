"""Fill the sheets with the bundled hand, read them back, and make its font."""

import argparse
from pathlib import Path

from app.commands import make
from app.terminal.files import FontFiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("handfont-demo"),
        metavar="DIR",
        help="the folder for the filled sheets and the font (default: %(default)s)",
    )
    parser.add_argument(
        "--pages", type=int, choices=range(1, 11), metavar="N", help="fill only the first N pages, of 10"
    )


def run(args: argparse.Namespace) -> int:
    from foundry.core.options import Options
    from foundry.intake import demo
    from foundry.intake.outputs import write_file

    scans = demo.filled_sheets(args.pages)
    paths = [args.output / "sheets" / f"demo-page-{number:02}.png" for number in range(1, len(scans) + 1)]
    for path, scan in zip(paths, scans, strict=True):
        write_file(path, scan)
    print(f"Wrote the demo hand into the sheets in {args.output / 'sheets'}.")
    make.make(paths, FontFiles(args.output / "demo.ttf"), Options(name=demo.NAME))
    return 0
