"""FontRL's ablations with the default's small networks, on characters that they were not given.

python -m bench.ablations HAND... [--characters given.txt] [--seeds 3]

A HAND is a font file or a folder of pictures, as for `handfont evaluate`. As in the paper, the networks
start untrained and from the reference strokes: a first guess and hints would leave them little to do.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
import torch
from torch import Tensor

from foundry.cache import Cache
from foundry.device import one_thread_a_task
from foundry.evaluation.score import compare
from foundry.evaluation.trial import whole_hand
from foundry.glyphs.glyph import EXTENT
from foundry.reference.charsets import GB2312, sheet_characters
from foundry.sample import SIDE, Sample
from foundry.sheets.characters import parse_characters, read_list
from foundry.strokes.level import level
from foundry.strokes.recover import recover_strokes
from foundry.style.guess import Written
from foundry.style.hints import bare_scene
from foundry.style.learn import default_style, predict_skeletons, written_of
from models.bboxnet import BBoxNet, train_bboxnet
from models.mpnet import MPNet, distance, train_mpnet
from models.optimise import Lesson
from models.paper import STEPS
from models.scene import HINTS, Scene
from models.strokes import masked_mean
from models.tps import box_of, in_box, normalised

HELD_OUT = 400
MPNET_LESSON = Lesson(steps=600, batch=256, rate=1e-2)
BBOXNET_LESSON = Lesson(steps=450, batch=32, rate=2e-3)
CPU = torch.device("cpu")


def unhinted(written: Written) -> Scene:
    """The paper's scene, with zeros where the small networks expect hints."""
    scene = bare_scene(written.table, written)
    count, *stroke = scene.start.shape
    return replace(scene, hints=torch.zeros(count, HINTS, *stroke), trust=torch.zeros(count, HINTS + 1))


def variants(known: Scene, unknown: Scene, seed: int) -> Iterator[tuple[str, Tensor]]:
    """Each variant's strokes for the unknown characters. All that use BBoxNet share one set of boxes."""

    def trained(steps: int, bends: bool = True) -> MPNet:
        torch.manual_seed(seed)
        train_mpnet(network := MPNet(steps=steps, bends=bends), known, MPNET_LESSON)
        return network

    mpnet, bboxnet = trained(STEPS), BBoxNet()
    train_bboxnet(bboxnet, known, mpnet.shapes(known), BBOXNET_LESSON)
    shapes = mpnet.shapes(unknown)
    boxes = bboxnet.boxes(unknown, shapes)

    yield "The reference, unchanged", unknown.start
    yield "No MPNet", in_box(normalised(unknown.start), boxes)
    for steps in range(1, STEPS):
        yield f"Spline, {steps} step{'s' * (steps > 1)}", in_box(trained(steps).shapes(unknown), boxes)
    yield f"Spline, {STEPS} steps", in_box(shapes, boxes)
    yield "Affine", in_box(trained(STEPS, bends=False).shapes(unknown), boxes)
    yield "No BBoxNet: the reference's boxes", in_box(shapes, box_of(unknown.start))
    with patch("models.mpnet.normalised", lambda strokes: strokes):  # the paper's own ablation
        placed = trained(STEPS).shapes(unknown)
    yield "No BBoxNet: MPNet also places", placed


def scores(strokes: Tensor, truth: Written, samples: Sequence[Sample], pen: float) -> list[float]:
    """The error of a stroke's shape, in % of its square; of its points, in pixels; and a round pen's IoU."""
    table, target, weight = truth.table, torch.from_numpy(truth.strokes), torch.from_numpy(truth.weights)
    centred = table.centred(strokes.numpy())
    made = []
    for at, char in enumerate(table.text):
        lines = ((centred[table.rows(at)] * EXTENT + SIDE / 2) * 16).round().astype(np.int32)
        paper = np.zeros((SIDE, SIDE), np.uint8)
        made.append(Sample(char, cv2.polylines(paper, list(lines), False, (255,), round(pen), shift=4)))
    return [
        100 * float(masked_mean(distance(normalised(strokes), normalised(target)), weight)),
        EXTENT * float(masked_mean(distance(torch.from_numpy(centred), target), weight)),
        compare(samples, made)[0]["iou"],
    ]


def measure(path: Path, given: str, seeds: int) -> dict[str, list[list[float]]]:
    """Each variant's scores, for each seed."""
    hand = whole_hand(path)
    rest = np.random.default_rng(0).permutation(sorted(hand.keys() & set(GB2312) - set(given)))[:HELD_OUT]
    samples = level([hand[char] for char in [*rest, *given] if char in hand])
    donors = recover_strokes(samples, CPU, Cache(None), lambda done: None)
    truth, teachers = written_of(donors[: len(rest)]), donors[len(rest) :]
    pen = 2 * float(np.median([donor.radius for donor in teachers]))
    results = defaultdict(list)
    for seed in range(seeds):
        found = dict(variants(unhinted(written_of(teachers)), unhinted(truth), seed))
        if seed == 0:
            default = predict_skeletons(teachers, truth.table.text, default_style(), CPU, lambda done: None)
            found["The default"] = torch.from_numpy(default.strokes) / EXTENT
        for name, strokes in found.items():
            results[name].append(scores(strokes, truth, samples[: len(rest)], pen))
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hands", nargs="+", type=Path, metavar="HAND")
    parser.add_argument("--characters", type=Path, help="learn from these (default: the sheets' 775)")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()

    one_thread_a_task()
    given = parse_characters(read_list(args.characters)) if args.characters else sheet_characters()
    for path in args.hands:
        print(f"{path.name}: shape, points and IoU, each as the mean and the range over seeds")
        for name, rows in measure(path, given, args.seeds).items():
            cells = (f"{np.mean(column):7.3f} ({np.ptp(column):.3f})" for column in np.transpose(rows))
            print(f"{name:34}", *cells, flush=True)


if __name__ == "__main__":
    main()
