"""Cut each sample out of photos, scans and PDFs, to look at or to mend."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="photos, scans, PDFs, or folders or ZIPs of them",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")


def run(args: argparse.Namespace) -> int:
    from foundry.errors import InputError
    from foundry.sheets.inputs import by_character, read_paths, report
    from foundry.sheets.outputs import write_samples

    readings = read_paths(args.inputs)
    print("\n".join(report(readings)))
    samples = by_character(readings)
    if not samples:
        raise InputError("no_samples", "No samples were read; mend what is named above and try again.")
    print(f"Wrote {write_samples(args.output, samples)} samples to {args.output}.")
    return 0
