"""Builds a font with `--method paper`, and times its phases. With `--share`, on a part of its schedule.

python -m lab.papers.paper samples/ out.ttf [--share 0.02] [--only characters.txt] [--device cuda]

Every schedule is cut to that share, with the learning rates' steps scaled alike.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.hanzi import render
from foundry.intake.characters import read_list
from foundry.intake.inputs import read_paths, usable_samples
from foundry.pipeline import make_font
from foundry.reference import GB2312, Reference, Repertoire
from foundry.skeletons import learn
from models import paper
from models.optimise import TrainingConfig


def timed(work: Callable[..., Any]) -> Callable[..., Any]:
    """Training returns each step's figure, whose course is shown too."""

    def run(*args: Any) -> Any:
        started, result = time.perf_counter(), work(*args)
        tenths = np.array_split(result, min(10, len(result))) if isinstance(result, list) and result else []
        course = (f"{part.mean():.4f}" for part in tenths)
        print(f"{work.__name__}: {len(result)} in {time.perf_counter() - started:.0f} s", *course, flush=True)
        return result

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("inputs", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--share", type=float, default=1)
    parser.add_argument("--only", type=Path, help="make only the characters in this file")
    parser.add_argument("--device", default="auto")
    args = parser.parse_args()

    def cut(config: TrainingConfig) -> TrainingConfig:
        return replace(config, steps=max(1, round(args.share * config.steps)))

    samples, whole = usable_samples(read_paths([args.inputs])), paper.bboxnet_config
    wanted = Repertoire(read_list(args.only) if args.only else GB2312, "")
    with (
        patch.multiple(
            paper,
            MPNET_CONFIG=cut(paper.MPNET_CONFIG),
            bboxnet_config=lambda characters: cut(whole(characters)),
            RENDERER_CONFIG=cut(paper.RENDERER_CONFIG),
        ),
        patch.multiple(
            learn,
            **{name: timed(getattr(learn, name)) for name in ("train_mpnet", "train_bboxnet", "predict")},
        ),
        patch.object(render, "train_renderer", timed(render.train_renderer)),
        patch.object(Reference, "repertoire", lambda *_: wanted),
    ):
        options = Options(method="paper", device=args.device, variants=1)
        font = make_font(samples, options, Silent(), args.output.with_suffix(".checkpoints"))
    args.output.write_bytes(font.ttf)


if __name__ == "__main__":
    main()
