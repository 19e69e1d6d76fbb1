"""FontRL's ablations with the default's small networks, on characters that they were not given.

python -m lab.papers.ablations HAND... [--characters given.txt] [--seeds 3]

A HAND is a font file or a folder of pictures, as for `lab.score`. As in the paper, the networks
start untrained and from the reference strokes: a baseline and hints would leave them little to do.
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

from foundry.core.context import start_build
from foundry.core.device import one_thread_a_task
from foundry.core.glyph import EXTENT
from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.core.sample import SIDE, Sample
from foundry.intake.characters import read_list
from foundry.reference import bundled
from foundry.skeletons.baseline import Written
from foundry.skeletons.hints import bare_batch
from foundry.skeletons.learn import batches_of, default_networks, learn, predict, written_of
from foundry.skeletons.table import Table
from foundry.strokes.level import level
from foundry.strokes.ownership import Donor
from foundry.strokes.recover import recover_strokes
from foundry.training.evaluation.score import compare
from lab.scoring.hands import CompleteHand
from models.batch import HINTS, StrokeBatch
from models.bboxnet import BBoxNet, train_bboxnet
from models.mpnet import MPNet, distance, train_mpnet
from models.optimise import TrainingConfig
from models.paper import STEPS
from models.strokes import masked_mean
from models.tps import box_of, in_box, normalised

HELD_OUT = 400
MPNET_CONFIG = TrainingConfig(steps=600, batch=256, rate=1e-2)
BBOXNET_CONFIG = TrainingConfig(steps=450, batch=32, rate=2e-3)
PICTURED = ("Written", "The reference", f"Spline, {STEPS}", "Affine", "No BBoxNet: MPNet")


def unhinted(written: Written) -> StrokeBatch:
    """The paper's batch, with zeros where the small networks expect hints."""
    batch = bare_batch(written.table, written)
    count, *stroke = batch.start.shape
    return replace(batch, hints=torch.zeros(count, HINTS, *stroke), trust=torch.zeros(count, HINTS + 1))


def variants(known: StrokeBatch, unknown: StrokeBatch, seed: int) -> Iterator[tuple[str, Tensor]]:
    """Each variant's strokes for the unknown characters. All that use BBoxNet share one set of boxes."""

    def trained(steps: int, bends: bool = True) -> MPNet:
        torch.manual_seed(seed)
        train_mpnet(network := MPNet(steps=steps, bends=bends), known, MPNET_CONFIG)
        return network

    mpnet, bboxnet = trained(STEPS), BBoxNet()
    train_bboxnet(bboxnet, known, mpnet.shapes(known), BBOXNET_CONFIG)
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


def default_stages(teachers: Sequence[Donor], wanted: Table) -> dict[str, Tensor]:
    """The default's strokes after its baseline, its pretrained networks, and their fine-tuning."""
    networks = default_networks()
    known, unknown = batches_of(written_of(teachers, wanted.source), wanted, networks.hinted)
    stages = {"The default's baseline": unknown.start, "With pretrained networks": predict(networks, unknown)}
    learn(networks, known)
    return {
        name: torch.as_tensor(x) for name, x in (stages | {"Fine-tuned": predict(networks, unknown)}).items()
    }


def inked(strokes: Tensor, table: Table, pen: float) -> list[Sample]:
    """The characters, written with a round pen of this width."""
    lines = ((table.centred(strokes.numpy()) * EXTENT + SIDE / 2) * 16).round().astype(np.int32)
    pages = np.zeros((len(table.text), SIDE, SIDE), np.uint8)
    for at, page in enumerate(pages):
        cv2.polylines(page, list(lines[table.rows(at)]), False, (255,), round(pen), shift=4)
    return list(map(Sample, table.text, pages))


def errors(strokes: Tensor, truth: Written) -> list[float]:
    """The error of a stroke's shape, in % of its square, and that of its points, in pixels."""
    target, weight = torch.from_numpy(truth.strokes), torch.from_numpy(truth.weights)
    centred = torch.from_numpy(truth.table.centred(strokes.numpy()))
    return [
        100 * float(masked_mean(distance(normalised(strokes), normalised(target)), weight)),
        EXTENT * float(masked_mean(distance(centred, target), weight)),
    ]


def save_picture(rows: dict[str, Sequence[Sample]], path: Path) -> None:
    lines = []
    for name, samples in rows.items():
        line = np.hstack([np.zeros((SIDE, 4 * SIDE), np.uint8), *(sample.ink for sample in samples[:10])])
        lines.append(cv2.putText(line, name, (20, 150), cv2.FONT_HERSHEY_SIMPLEX, 1.8, (255,), 4))
    small = cv2.resize(np.vstack(lines), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    path.write_bytes(cv2.imencode(".png", ~small, [cv2.IMWRITE_PNG_COMPRESSION, 9])[1].tobytes())


def measure(path: Path, given: str, seeds: int, picture: Path | None) -> dict[str, list[list[float]]]:
    """Each variant's scores, for each seed."""
    hand = CompleteHand(path)
    rest = np.random.default_rng(0).permutation(sorted(hand.characters - set(given)))[:HELD_OUT]
    samples = level(hand.samples([*rest, *given]), bundled())
    donors = recover_strokes(samples, bundled(), start_build(Options(device="cpu"), Silent()))
    truth, teachers = written_of(donors[: len(rest)], bundled()), donors[len(rest) :]
    pen = 2 * float(np.median([donor.radius for donor in teachers]))
    results, shown = defaultdict(list), {"Written": samples[: len(rest)]}
    for seed in range(seeds):
        found = dict(variants(unhinted(written_of(teachers, bundled())), unhinted(truth), seed))
        if seed == 0:
            found |= default_stages(teachers, truth.table)
        for name, strokes in found.items():
            shown[name] = inked(strokes, truth.table, pen)
            results[name].append([*errors(strokes, truth), compare(shown["Written"], shown[name])[0]["iou"]])
    if picture:
        save_picture({name: row for name, row in shown.items() if name.startswith(PICTURED)}, picture)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hands", nargs="+", type=Path, metavar="HAND")
    parser.add_argument("--characters", type=Path, help="learn from these (default: the sheets' 775)")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--picture", type=Path, help="save some of the last hand's characters here")
    args = parser.parse_args()

    one_thread_a_task()
    given = read_list(args.characters) if args.characters else bundled().sheet_characters()
    for path in args.hands:
        print(f"{path.name}: shape, points and IoU, each as the mean and the range over seeds")
        for name, rows in measure(path, given, args.seeds, args.picture).items():
            cells = (f"{np.mean(column):7.3f} ({np.ptp(column):.3f})" for column in np.transpose(rows))
            print(f"{name:34}", *cells, flush=True)


if __name__ == "__main__":
    main()
