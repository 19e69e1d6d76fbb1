import numpy as np
import pytest
from shapely import LineString

from foundry.core.glyph import EXTENT
from foundry.hanzi.topology import depths, same_topology
from foundry.reference import bundled
from foundry.skeletons.table import Table


def depths_of(char):
    return depths(Table(char, bundled()).reference * np.float32(EXTENT))


@pytest.mark.parametrize("seed", range(6))
def test_a_depth_is_the_shortest_arm_of_a_crossing_or_minus_the_distance(seed):
    ends = np.random.default_rng(seed).uniform(0, 150, (2, 6, 2))
    found, lines = (
        depths(np.linspace(*ends, 12, axis=1, dtype="f").copy()),
        list(map(LineString, ends.swapaxes(0, 1))),
    )
    for a in range(6):
        for b in range(a):
            expected = -lines[a].distance(lines[b])
            if crossing := lines[a].intersection(lines[b]):
                expected = np.hypot(*(ends[:, [a, b]] - crossing.coords[0]).T).min()
            assert found[a, b] == found[b, a] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("twins", ["力刀", "夫天", "牛午", "失矢"])
def test_twins_conflict_with_each_other_and_not_with_themselves(twins):
    first, second = map(depths_of, twins)
    assert not same_topology(first, second) and not same_topology(second, first)
    assert same_topology(first, first)


@pytest.mark.parametrize(("char", "lender"), [("王", "玉"), ("早", "草"), ("休", "体")])
def test_a_simple_character_is_lifted_from_one_that_holds_it(char, lender, hand, recover, write):
    from foundry.hanzi.library import PartLibrary
    from foundry.hanzi.plan import Planner, lent_rows
    from foundry.hanzi.tuning import TUNED
    from foundry.skeletons.learn import baseline_skeletons
    from foundry.strokes.level import level

    kin = {part.name for part in bundled().parts(char).walk() if len(part.strokes) > 3}
    others = [d for d in hand.donors[:80] if kin.isdisjoint(p.name for p in bundled().parts(d.char).walk())]
    donors = [*others, *recover(level(write(lender), bundled()))]
    skeletons = baseline_skeletons(donors, Table(char + "".join(d.char for d in donors), bundled()))
    library = PartLibrary(donors, skeletons, TUNED.flaws)
    (rows,) = lent_rows(Planner(library, skeletons, TUNED.costs, 0).plan(0)).values()
    assert (library.loan_of(rows).char, len(rows)) == (lender, bundled().stroke_count(char))
