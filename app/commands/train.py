"""Rebuild the pretrained weights from open-licence fonts, and from recorded pen movements."""

import argparse
import logging
import tempfile
from pathlib import Path

from app.terminal.arguments import add_options
from foundry.core.errors import InputError, writing
from foundry.core.options import Options

FROM_FONTS = ("finder", "style", "renderer")
FROM_PENS = ("pen", "paper-pen")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="folder for the weights"
    )
    parser.add_argument(
        "--only", choices=FROM_FONTS + FROM_PENS, action="append", help="train this alone; may be repeated"
    )
    parser.add_argument(
        "--fonts",
        type=Path,
        default=Path("training-fonts"),
        metavar="DIR",
        help="where the fonts are kept, a folder each; npm or apt-get fetches those that are missing",
    )
    parser.add_argument(
        "--pen",
        type=Path,
        nargs="+",
        action="extend",
        metavar="FILE",
        help="UNIPEN or Omniglot files, or folders or ZIPs of them, for the pen to learn from",
    )
    parser.add_argument("--pen-steps", type=positive, metavar="N", help="the pen's steps of imitation")
    add_options(parser, "device", "seed")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give 1 or more")
    return int(text)


def run(args: argparse.Namespace) -> int:
    from foundry.training.trajectories import read_trajectories

    options = Options(device=args.device, seed=args.seed)
    networks = set(args.only or (*FROM_FONTS, *["pen"] * bool(args.pen)))
    if networks & set(FROM_PENS) and not args.pen:
        raise InputError("no_pen_files", "The pen learns from recorded handwriting: name files with --pen.")
    trajectories = read_trajectories(args.pen or ())
    with writing(args.output):
        args.output.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=args.output).close()

    from foundry.core.device import choose_device
    from foundry.training.pen import train_guided_pen, train_paper_pen

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    device = choose_device(options.device)
    for name, train in zip(FROM_PENS, (train_guided_pen, train_paper_pen), strict=True):
        if name in networks:
            train(trajectories, args.output, device, options.seed, args.pen_steps)
    if networks & set(FROM_FONTS):
        from foundry.training.pretrain import pretrain

        pretrain(networks, args.fonts, args.output, device, options.seed)
    return 0
