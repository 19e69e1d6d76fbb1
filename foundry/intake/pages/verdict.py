"""Takes a hanzi only where the recogniser and the stroke finder agree on it, and on which ink is its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundry.core.options import MAX_VARIANTS
from foundry.core.sample import Doubt
from foundry.intake.pages.fitting import Fitter, Match, can_fit
from foundry.intake.pages.labels import Label, contexts_of, label_all, page_script
from foundry.intake.pages.recognise import read_alone
from foundry.intake.pages.risk import Clues, gather_clues, risk, shortfall
from foundry.intake.pages.segment import Character
from foundry.intake.pages.settle import Sharing, fit_cost
from foundry.intake.pages.struck import Marks, find_marks, struck_odds
from foundry.reference import bundled


@dataclass(frozen=True)
class Strictness:
    """Odds are natural logarithms, and lengths are in characters."""

    # The odds of its label from which a character is taken, and from which it is at least a doubt.
    sure: float = 2.6
    possible: float = -1.5
    # Those odds plus the finder's, under which it is a doubt; and the finder's, under which it is left out.
    agreed: float = 1.0
    refused: float = -7.0
    # The odds of a scribble or a strike from which it is left out.
    struck: float = -1.7
    # The length of an unexplained line from which it is left out anyway: the finder may take a scribble for
    # the strokes of a denser character.
    line: float = 0.85
    # The odds of wrong ink up to which one is taken as a variant, as the page's only form, and as a doubt.
    safe: float = -3.8
    risky: float = -1.8
    hopeless: float = -0.8
    # A page is crowded from this share of characters with others' ink in their boxes. Many lie near `risky`
    # there, so these take its place: for a label in a word, and for any other, which may be half a character.
    crowded: float = 0.4
    risky_crowded: tuple[float, float] = (-1.9, -2.5)
    # Where its ink could nearly as well be shared another way, or a neighbour's dot could be its own, it is
    # taken only if the page has no other form, and is not crowded. These bound the clues of those names.
    movable: float = 0.85
    dot_beside: float = 0.5
    # The most forms of one character that are looked at closely.
    forms: int = MAX_VARIANTS


STRICTNESS = Strictness()


@dataclass(frozen=True)
class Case:
    """All that is known of one character."""

    character: Character
    label: Label
    match: Match
    clues: Clues
    marks: Marks

    @property
    def score(self) -> float:
        """As a Sample's."""
        merit = 0.5 * min(self.label.odds, 6) - 0.7 * max(risk(self.clues), -6) - 0.5 * fit_cost(self.match)
        return float(1 / (1 + np.exp(np.clip(2 - merit / 2, -9, 9))))


@dataclass(frozen=True)
class Taken:
    char: str
    doubt: Doubt | None
    others: str
    score: float


def examine(
    characters: Sequence[Character],
    eligible: set[Character],
    fitter: Fitter,
    sharing: Sharing,
    text: str,
    limits: Strictness = STRICTNESS,
) -> list[Case]:
    """The most promising forms of each eligible hanzi, read again alone. `characters` are all, in order."""
    contexts = contexts_of(characters, text)
    hanzi = list(contexts)
    fitted = list(filter(can_fit, hanzi))
    if eligible.isdisjoint(fitted):
        return []
    matches = dict(zip(fitted, fitter.fit([(c.char, c.pieces) for c in fitted]), strict=True))
    clues = gather_clues(characters, matches, fitter, sharing)
    forms = defaultdict[str, list[Character]](list)
    for c in sorted(fitted, key=lambda c: risk(clues[c])):
        same = forms[contexts[c].said or c.char]
        bound = limits.safe if len(same) > 1 else limits.hopeless
        if c in eligible and len(same) < limits.forms and risk(clues[c]) < bound:
            same.append(c)
    wanted = [c for c in fitted if c in forms[contexts[c].said or c.char]]
    pictures = [fitter.picture(c.pieces) for c in wanted]
    alone = read_alone(pictures, float(np.median([c.line.size for c in hanzi])))
    labels = label_all(wanted, alone, contexts, page_script([c.char for c in hanzi]), fitter)
    known = [(c, label) for c, label in zip(wanted, labels, strict=True) if bundled().has_strokes(label.char)]
    final = fitter.fit([(label.char, c.pieces) for c, label in known])
    marks = find_marks(
        [(label.char, c.pieces, m) for (c, label), m in zip(known, final, strict=True)], fitter
    )
    return [
        Case(c, label, match, clues[c]._replace(alone=shortfall(label.alone)), own)
        for (c, label), match, own in zip(known, final, marks, strict=True)
    ]


def decide(cases: list[Case], limits: Strictness = STRICTNESS) -> dict[Character, Taken]:
    """Those that are taken, and the near misses of characters that the page otherwise lacks."""
    cases = [
        case
        for case in cases
        if struck_odds(case.marks) < limits.struck
        and case.marks.line < limits.line
        and case.match.odds > limits.refused
    ]

    def settled(case: Case) -> bool:
        return case.clues.movable < limits.movable and case.clues.dot_beside < limits.dot_beside

    cases.sort(key=lambda case: (not settled(case), -case.score))
    crowded = sum(case.clues.intruding > 0 for case in cases) > limits.crowded * len(cases)
    taken: dict[Character, Taken] = {}
    have: set[str] = set()
    for case in cases:
        label = case.label
        risky = limits.risky_crowded[not label.in_context] if crowded else limits.risky
        bound = limits.safe if label.char in have else risky
        agreed = case.match.odds + min(label.odds, 6.5) > limits.agreed
        wanted = settled(case) or not (crowded or label.char in have)
        if label.odds > limits.sure and agreed and wanted and risk(case.clues) < bound:
            taken[case.character] = Taken(label.char, None, "", case.score)
            have.add(label.char)
    for case in cases:
        label = case.label
        if label.char not in have and label.odds > limits.possible and risk(case.clues) < limits.hopeless:
            taken[case.character] = Taken(label.char, "unsure", label.others, case.score)
            have.add(label.char)
    return taken
