"""Copy a server's data into one file, whether or not it is running."""

import argparse
from pathlib import Path

from foundry.core.errors import writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the backup to write, which is a ZIP")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the server's folder (default: ~/.handfont)")


def run(args: argparse.Namespace) -> int:
    from app.startup import embedded_folder
    from store.backups import write_backup

    data = embedded_folder(args.data)
    with writing(args.file):
        hands = write_backup(data, args.file)
    print(f"Saved {hands} hand{'s' * (hands != 1)} from {data} in {args.file}.")
    return 0
