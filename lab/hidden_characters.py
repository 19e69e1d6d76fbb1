"""Hides traced characters, composes them from the rest, and compares the result with what was hidden.

python -m lab.hidden_characters --cache DIR [--without ukai]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from foundry.reference import Reference
from foundry.reference.composed import pack_plans
from lab.recipes.composed_data import compose_all, make_composer, plan_of
from lab.recipes.composing import unihan
from lab.recipes.composing.composer import Composer
from lab.recipes.composing.printed import SOURCES

IN_PLACE = (
    0.08  # of the character's side: the mean distance of a stroke's points, in order, from the true ones
)


def hide(reference: Reference, count: int, seed: int, cache: Path) -> list[str]:
    """Drawn from those with Unihan's stroke count. The other 2% are variants, such as 艹 in four strokes."""
    counts = unihan.field("kTotalStrokes", cache)
    usual = [c for c in reference.traced if c in counts and int(counts[c][0]) == reference.stroke_count(c)]
    return random.Random(seed).sample(usual, count)


def worst_stroke(made: NDArray, true: NDArray) -> tuple[float, bool]:
    """How far the worst paired stroke lies, with both scaled to one box; and whether the order is right."""
    if len(made) != len(true):
        return np.inf, False
    a, b = ((s - s.min((0, 1))) / np.maximum(np.ptp(s, axis=(0, 1)), 0.3) for s in (made, true))
    distances = np.linalg.norm(a[:, None] - b, axis=3).mean(2)
    rows, columns = linear_sum_assignment(distances**2)
    return float(distances[rows, columns].max()), bool((rows == columns).all())


def prove(reference: Reference, composer: Composer, hidden: list[str], scratch: Path) -> Counter[str]:
    """Each character is composed alone, and read back from a packed file as the product reads it."""
    plans = {c: plan_of(reference, made.fit) for c, made in compose_all(composer, hidden, learn=False)}
    stand_ins = {char: chr(0xF0000 + i) for i, char in enumerate(plans)}
    pack_plans(scratch / "plans.npz", {stand_ins[char]: plan for char, plan in plans.items()})
    grown, tally = Reference(plans=scratch / "plans.npz"), Counter({"left out": len(hidden) - len(plans)})
    for char, stand_in in stand_ins.items():
        distance, ordered = worst_stroke(grown.skeleton(stand_in), reference.skeleton(char))
        verdict = "right" if distance <= IN_PLACE else "miscounted" if distance == np.inf else "misplaced"
        tally.update([verdict, *["right, and in order"] * (verdict == "right" and ordered)])
        if verdict != "right":
            print(char, verdict, f"{distance:.2f}")
    return tally


def impostors(reference: Reference, composer: Composer, hidden: list[str]) -> Counter[str]:
    """Offers each character's parts for the print of a sibling of as many strokes, which should fail."""
    rules, tally = composer.layouts.rules, Counter[str]()

    def family(char: str) -> tuple:
        return rules[char].layout, rules[char].components[:1], reference.stroke_count(char)

    counted = (rules.keys() & composer.counts.unihan.keys()) - set(hidden)
    siblings = {family(char): char for char in reference.traced if char in counted}
    for char in hidden:
        if char in rules and (other := siblings.get(family(char))):
            own, rules[other] = rules[other], rules[char]
            forms = composer.layouts.library.forms.pop(other)
            typefaces = [t for t in composer.typefaces if other in t.characters]
            passed = composer.compose(other, typefaces, thorough=False)
            rules[other], composer.layouts.library.forms[other] = own, forms
            tally["impostors passed" if passed else "impostors refused"] += 1
            if passed:
                print(char, "passed for", other)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--cache", type=Path, required=True, help="a folder to keep the downloaded packages in"
    )
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--without", nargs="*", default=[], choices=[source.name for source in SOURCES])
    parser.add_argument("--impostors", action="store_true", help="also try the check on wrong drafts")
    args = parser.parse_args()
    reference = Reference()
    hidden = hide(reference, args.count, args.seed, args.cache)
    known = "".join(char for char in reference.traced if char not in hidden)
    composer = make_composer(reference, known, args.cache, [s for s in SOURCES if s.name not in args.without])
    with tempfile.TemporaryDirectory() as scratch:
        print(dict(prove(reference, composer, hidden, Path(scratch))))
    if args.impostors:
        print(dict(impostors(reference, composer, hidden)))


if __name__ == "__main__":
    main()
