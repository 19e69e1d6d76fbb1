"""Rebuild the pretrained weights from open-licence fonts."""

import argparse
import logging
from pathlib import Path

NETWORKS = ("finder", "style", "renderer")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the weights"
    )
    parser.add_argument("--only", choices=NETWORKS, action="append", help="train this alone; may be repeated")
    parser.add_argument(
        "--fonts",
        type=Path,
        default=Path("training-fonts"),
        metavar="DIR",
        help="where the fonts are kept; npm fetches those that are missing",
    )
    parser.add_argument("--device", choices=("auto", "cpu", "cuda"), default="auto")
    parser.add_argument("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> int:
    from foundry.device import choose_device
    from foundry.training.pretrain import pretrain

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    pretrain(args.only or NETWORKS, args.fonts, args.output, choose_device(args.device), args.seed)
    return 0
