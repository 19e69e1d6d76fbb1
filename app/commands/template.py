"""Write the sheets to print."""

import argparse
import json
import sys
from pathlib import Path

from app.terminal.arguments import add_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("output", type=Path, metavar="OUT.pdf")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), default="a4")
    add_options(parser, "script")
    parser.add_argument(
        "--characters",
        type=Path,
        metavar="FILE",
        help="a UTF-8 file of characters to ask for instead of ours",
    )
    parser.add_argument("--layout", type=Path, metavar="OUT.json", help="also write where each box is")


def run(args: argparse.Namespace) -> int:
    from foundry.intake.outputs import write_file
    from foundry.intake.sheets.template import build_template
    from foundry.intake.texts import read_text

    template = build_template(
        read_text(args.characters) if args.characters else None, args.paper, args.script
    )
    write_file(args.output, template.pdf)
    if args.layout:
        write_file(args.layout, json.dumps(template.layout, ensure_ascii=False).encode())
    pages = template.layout["pages"]
    boxes = sum(len(page["cells"]) for page in pages)
    print(f"Wrote {args.output}: {boxes} boxes on {len(pages)} page{'s' * (len(pages) > 1)}.")
    if template.unshown:
        key = ", ".join(f"U+{ord(char):04X} {char}" for char in template.unshown)
        print(f"These boxes show a code in place of the character: {key}", file=sys.stderr)
    return 0
