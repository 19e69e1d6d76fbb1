"""The learned pen's experiment: GAIL against prediction, by the curvature of their continuations.

python -m lab.papers.pen FILE... [--test FILE...] -o pictures/pen

Without --test, every fifth character is held out. The pictures show the first seed.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from foundry.core.device import one_thread_a_task
from foundry.training.pen import PREDICTION, paths_of, predicting, published, steadied
from foundry.training.trajectories import read_trajectories
from lab.papers.pen_pictures import draw_continuations, draw_histograms, draw_maps
from models.pen import PAPER, TIP, Actor, Pen
from models.pen_measures import GIVEN, distance


def contestants(real: torch.Tensor, steps: int, width: int) -> Iterator[tuple[str, Actor | Pen]]:
    """Each GAIL is beside a prediction model that has the same actor, and about the same training time."""
    yield "prediction, published", predicting(Actor(PAPER, width), real, PREDICTION * steps)
    yield "GAIL, published", published(real, steps, width)
    start = predicting(Actor(TIP, width), real, PREDICTION * steps)
    yield "common start", start
    yield "prediction, improved", predicting(deepcopy(start), real, 3 * PREDICTION * steps)
    yield "GAIL, improved", steadied(deepcopy(start), real, steps, anchor=3, penalty=1e-3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+", help="UNIPEN or Omniglot files to train on")
    parser.add_argument("--test", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the start of the pictures' names")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--steps", type=int, default=1000, help="of imitation")
    parser.add_argument("--width", type=int, default=32, help="the first layer's channels; the paper has 128")
    args = parser.parse_args()
    one_thread_a_task()
    real = paths_of(read_trajectories(args.files))
    if args.test:
        test = paths_of(read_trajectories(args.test))
    else:
        real, test = real[torch.arange(len(real)) % 5 < 4], real[4::5]
    print(f"{len(real)} to train on, {len(test)} to test; their own distance is {distance(real, test):.3f}")

    distances = defaultdict(list)
    for seed in args.seeds:
        torch.manual_seed(seed)
        written, pens, began = {"real": test}, {}, time.process_time()
        for name, network in contestants(real, args.steps, args.width):
            seconds = time.process_time() - began
            if isinstance(network, Pen):
                pens[name], network = network, network.actor
            written[name] = torch.cat([network.write(paths, GIVEN) for paths in test.split(256)])
            distances[name].append(distance(written[name], test))
            print(f"seed {seed}, {name}: {distances[name][-1]:.3f}, after {seconds:.0f} s of CPU", flush=True)
            began = time.process_time()
        if seed == args.seeds[0]:
            del written["common start"]
            draw_continuations(written, Path(f"{args.output}-paths.png"))
            draw_histograms(written, Path(f"{args.output}-curvature.png"))
            draw_maps(pens, test, Path(f"{args.output}-q.png"))
    for name, each in distances.items():
        print(f"{name}: {np.mean(each):.3f}, from {min(each):.3f} to {max(each):.3f}")


if __name__ == "__main__":
    main()
