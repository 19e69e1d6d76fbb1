"""Cut each sample out of photos, scans and PDFs, to look at or to mend."""

import argparse
from pathlib import Path

from app.terminal.arguments import add_inputs
from foundry.core.process import dedicate


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="the folder for one PNG a sample"
    )


def run(args: argparse.Namespace) -> int:
    dedicate()
    from foundry.core.errors import InputError
    from foundry.intake.inputs import by_character, read_paths
    from foundry.intake.outputs import write_samples
    from foundry.intake.summary import report
    from foundry.intake.texts import read_text

    readings = read_paths(args.inputs, text=read_text(args.text) if args.text else "")
    print("\n".join(report(readings)))
    samples = by_character(readings)
    if not samples:
        raise InputError("no_samples", "No samples were read; mend what is named above and try again.")
    print(f"Wrote {write_samples(args.output, samples)} samples to {args.output}.")
    return 0
