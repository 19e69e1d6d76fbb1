"""Run the jobs of a cluster, one at a time. Start one for each GPU or CPU machine."""

import argparse
from contextlib import closing
from pathlib import Path

from foundry.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help="where to work (default: ~/.handfont)")


def run(args: argparse.Namespace) -> int:
    from app.logs import start_logging
    from app.startup import connect, read_settings

    settings = read_settings(data=args.data)
    if settings.broker_url is None:
        raise InputError(
            "no_broker",
            "Set HANDFONT_BROKER_URL to a Redis address; without one, `handfont serve` runs the jobs.",
        )
    start_logging(settings)
    store = connect(settings)

    from worker.cluster import work

    with closing(store.database):
        return work(store)
