"""Scores the engine on complete hands: it gets the sheets' characters, and makes others that the hand has.

python -m lab.score HAND... [--set costs.seam=0.5] [--try placing.finer=0 --try flaws.unsure=0,flaws.lost=0]
python -m lab.score HAND --font mine.ttf

A HAND is a font file, or a folder of a font's slices or of pictures named like U+6C38.png. Only the scored
glyphs are made and traced; the stages before them are kept in .score-cache/. --font scores a finished font.
The names for --set and --try are those in foundry/hanzi/tuning.py.

apart     how often a classifier tells made from written; 0.5 is chance
iou       overlap with the character as it was written
weight    ink area, made over written; likewise closed loops, and the scatter of width and height
drawn     the share of glyphs in which the renderer inked a stroke
read      the share that the OCR reads; read_own is that of the hand itself
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from foundry.core.options import Options
from foundry.core.parallel import in_batches
from foundry.core.sample import Sample
from foundry.hanzi.methods import prepare_ways
from foundry.hanzi.tuning import TUNED, Tuning
from foundry.intake.characters import read_list
from foundry.intake.typefaces import Typeface
from foundry.reference import bundled
from foundry.strokes.level import level
from foundry.training.evaluation.score import picture_of
from lab.scoring.hands import CompleteHand, Stages, scored_characters, stages_for
from lab.scoring.measures import Glyphs, compare, size_of
from lab.scoring.traced import bare_font


def changed(tuning: Tuning, changes: str) -> Tuning:
    """`changes` are like "costs.seam=0.5,retries.tries=1"."""
    for change in filter(None, changes.split(",")):
        path, value = change.split("=")
        group, name = path.split(".")
        values = getattr(tuning, group)
        tuning = tuning._replace(**{group: values._replace(**{name: type(getattr(values, name))(value)})})
    return tuning


def made_by(stages: Stages, tuning: Tuning, text: list[str]) -> tuple[list[Sample], dict[str, float]]:
    way = prepare_ways(stages.hand, stages.donors, stages.style, tuning, stages.context).unwritten
    made = in_batches(lambda batch: [next(way.makings(char)) for char in batch], text)
    samples = Typeface(bare_font([each.glyph for each in made])).samples(text)
    return samples, {"drawn": float(np.mean([each.origin == "drawn" for each in made]))}


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("hands", nargs="+", type=Path, metavar="HAND")
    add("--set", default="", metavar="CHANGES", help="change tuned values, separated by commas")
    add("--try", dest="trials", action="append", default=[], metavar="CHANGES", help="also score with these")
    add("--font", type=Path, help="score this font, which was made from the given characters")
    add("--own", action="store_true", help="with --font: score the given characters themselves")
    add("--characters", type=Path, help="give these (default: the sheets' 775)")
    add("--first", type=int, help="give only the first so many")
    add("--count", type=int, default=1000, help="pairs to score")
    add("--common", action="store_true", help="score the commonest characters, not random ones")
    add("--no-read", dest="read", action="store_false", help="skip the OCR, which takes a third of the time")
    add("--seed", type=int, default=0, help="picks the scored characters")
    add("--pictures", type=Path, metavar="DIR", help="save rows of written characters above the made ones")
    return parser


def show(label: str, figures: dict[str, float]) -> None:
    print(f"{label:56}", *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ", flush=True)


def main() -> None:
    args, reference, results = parser().parse_args(), bundled(), defaultdict(list)
    given = (read_list(args.characters) if args.characters else reference.sheet_characters())[: args.first]
    for source in map(CompleteHand, args.hands):
        text = given if args.own else scored_characters(source, given, reference, args.common, args.seed)
        truth = level(source.samples(text[: args.count]), reference)
        written = Glyphs(truth)
        stages = None if args.font else stages_for(source, given, reference, Options())
        for changes in ["", *args.trials]:
            if stages:
                samples, figures = made_by(stages, changed(TUNED, f"{args.set},{changes}"), written.text)
            else:
                samples, figures = Typeface(args.font).samples(written.text), {}
            made = Glyphs(samples, size_of(truth) / size_of(samples))
            results[changes].append(compare(written, made, args.read) | figures)
            show(f"{source.name} {changes}", results[changes][-1])
            if args.pictures:
                args.pictures.mkdir(parents=True, exist_ok=True)
                pairs = list(zip(written.inks, made.inks, strict=True))
                (args.pictures / f"{source.name}{changes}.png").write_bytes(picture_of(pairs))
    for changes, rows in results.items() if len(args.hands) > 1 else ():
        show(f"mean {changes}", {name: float(np.mean([row[name] for row in rows])) for name in rows[0]})


if __name__ == "__main__":
    main()
