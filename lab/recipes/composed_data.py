"""Composes every hanzi that is not traced and that some typeface prints, and packs the plans."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from foundry.reference import Reference
from foundry.reference.charsets import MISTRACED
from foundry.reference.composed import Move, pack_plans, terms
from foundry.reference.packed import DATA
from lab.recipes.composing import unihan
from lab.recipes.composing.composer import REPAIRED, Composer, Composition
from lab.recipes.composing.counts import Counts
from lab.recipes.composing.fits import Fit
from lab.recipes.composing.layouts import Layouts
from lab.recipes.composing.library import Library
from lab.recipes.composing.lookalikes import Lookalikes
from lab.recipes.composing.printed import SOURCES, Source, Typeface
from lab.recipes.composing.repair import Repairer
from lab.recipes.composing.rules import all_rules, sketches

OWN_WARP = 0.05  # A stroke that is anywhere this many ems off gets its own warp. Less makes a larger file.
RIDGE = np.diag(
    [0, 1e-4, 1e-4, 2e-3, 2e-3, 2e-3]
)  # It keeps the terms that a straight stroke leaves open small.


def make_composer(
    reference: Reference, known: str, cache: Path, sources: Sequence[Source] = SOURCES
) -> Composer:
    """One that borrows only from the `known` characters."""
    splitter = all_rules(cache)
    library = Library(reference, known, splitter.rules)
    layouts = Layouts(library, splitter.rules, splitter.count)
    typefaces = [Typeface(source, cache, reference) for source in sources]
    repairer, counts = Repairer(Lookalikes(library), REPAIRED), Counts(splitter.rules, cache)
    for char, sketch in sketches(reference).items():
        library.learn(char, sketch)
        counts.unihan[char] = len(sketch)
    return Composer(layouts, repairer, counts, typefaces)


def compose_all(
    composer: Composer, chars: Iterable[str], learn: bool = True
) -> Iterator[tuple[str, Composition]]:
    """The simplest first, so that a composed character can be a part of later ones; and the rarest last.

    Those are the ones that only TW-Kai's extension prints. They get no second search and no repair, which
    take thirty times as long, and would rest on that one typeface.
    """
    components = {name for rule in composer.layouts.rules.values() for name in rule.components}
    in_use = set().union(*(t.characters for t in composer.typefaces if t.source.name != "tw-kai-b"))
    for char in sorted(chars, key=lambda char: (char not in in_use, composer.counts.unihan[char], char)):
        printing = [t for t in composer.typefaces if char in t.characters]
        typefaces = [t for t in printing if char not in MISTRACED or t.source.name != "ukai"]  # their source
        if composition := composer.compose(char, typefaces, thorough=char in in_use):
            if learn and char in components:
                composer.layouts.library.learn(char, composition.fit.draft)
            yield char, composition


def plan_of(reference: Reference, fit: Fit) -> list[Move]:
    draft, alone = fit.draft, np.abs(fit.loose - fit.draft.strokes).max(axis=(1, 2)) > OWN_WARP
    groups = np.where(alone, len(draft) + np.arange(len(draft)), draft.pieces)
    moves = []
    for group in dict.fromkeys(groups.tolist()):
        places = np.flatnonzero(groups == group)
        source, strokes = chr(draft.origins[places[0], 0]), draft.origins[places, 1]
        skeleton = reference.skeleton(source)[strokes]
        basis = terms(skeleton, skeleton).reshape(-1, 6)
        wanted = (fit.loose if alone[places[0]] else draft.strokes)[places].reshape(-1, 2) - 0.5
        warp = np.linalg.solve(basis.T @ basis + RIDGE * len(basis), basis.T @ wanted)
        moves.append(Move(source, strokes.tolist(), places.tolist(), int(draft.pieces[places[0]]), warp))
    return moves


def build(cache: Path) -> None:
    standard = unihan.field("kTGH", cache)
    listed = sorted(standard, key=lambda char: int(standard[char][0].partition(":")[2]))
    (DATA / "general-standard.txt").write_text(
        textwrap.fill("".join(listed), 50) + "\n", "utf-8", newline="\n"
    )
    reference = Reference()
    composer = make_composer(reference, reference.traced, cache)
    composed = compose_all(composer, composer.counts.unihan.keys() - set(reference.traced))
    pack_plans(DATA / "composed.npz", {char: plan_of(reference, made.fit) for char, made in composed})
