"""Put a backup back into a data folder, whose server must be stopped."""

import argparse
from pathlib import Path

from foundry.core.errors import writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="what `handfont backup` wrote")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the server's folder (default: ~/.handfont)")
    parser.add_argument("--replace", action="store_true", help="erase the hands that the folder holds now")


def run(args: argparse.Namespace) -> int:
    from app.startup import embedded_folder
    from store.backups import restore_backup

    data = embedded_folder(args.data)
    with writing(data):
        hands = restore_backup(args.file, data, args.replace)
    print(f"Restored {hands} hand{'s' * (hands != 1)} to {data}.")
    return 0
