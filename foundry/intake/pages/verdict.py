"""Takes a hanzi only where the recogniser and the stroke finder agree on it, and on which ink is its own."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.core.sample import Doubt
from foundry.intake.pages.fitting import Fitter, Match
from foundry.intake.pages.labels import Label, label_all, page_script
from foundry.intake.pages.recognise import read_alone
from foundry.intake.pages.segment import Character, Pieces
from foundry.intake.pages.settle import Sharing, can_fit, fit_cost
from foundry.intake.pages.transcript import expected
from foundry.reference import bundled


@dataclass(frozen=True)
class Strictness:
    """Odds are natural logarithms, and lengths are in characters."""

    # The odds of its label from which a character is taken, and from which it is at least a doubt.
    sure: float = 3.2
    possible: float = -1.5
    # The finder's odds of the right character under which it is a doubt, and under which it is left out.
    agreed: float = -2.5
    refused: float = -6.0
    # Its odds of a scribble from which a character counts as struck out.
    struck: float = 1.0
    # The odds of wrong ink up to which one is taken as a variant, as the page's only form, and as a doubt.
    safe: float = -3.4
    risky: float = -2.2
    hopeless: float = -0.8
    # The most forms of one character that are looked at closely.
    forms: int = 5


@dataclass(frozen=True)
class Risks:
    """The terms of the log odds that a character has another's ink, or lacks some of its own."""

    base: float = -0.8
    intruding: float = 33.0  # for others' ink in its box, as a share of its own, up to a tenth
    unclear: float = 14.0  # for the share of its ink that was cut from a neighbour's by a guess
    margin: float = -0.11  # for how much worse the next best sharing was, up to 10
    clearance: float = -8.0  # for the clear paper around it, up to a quarter of a character
    missing: float = 45.0  # for how far its worst stroke lies from any ink
    far: float = 8.0  # for the share of its ink that no stroke explains, beyond the page's usual
    stray: float = 25.0  # for how far its worst piece lies from any stroke, beyond 0.13
    neighbour: float = 0.2  # for how ill a close neighbour fits, which may have its ink
    leftover: float = 60.0  # for the area of nobody's ink beside it, up to 0.06
    alone: float = -0.4  # for the odds that its ink reads as it should alone, up to 8


STRICTNESS, RISKS = Strictness(), Risks()
NEAR = 0.35  # characters within which other ink bears on one


@dataclass(frozen=True)
class Taken:
    """`score` is as a Sample's."""

    char: str
    doubt: Doubt | None
    others: str
    score: float


def judge(
    characters: Sequence[Character],
    eligible: set[Character],
    fitter: Fitter,
    sharing: Sharing,
    text: str,
    limits: Strictness = STRICTNESS,
) -> dict[Character, Taken]:
    """The eligible hanzi that are taken, or are near misses. `characters` are all the page's, in order."""
    hanzi = [c for c in characters if is_hanzi(c.char)]
    said = dict(zip(hanzi, expected([c.char for c in hanzi], text), strict=True))
    fitted = list(filter(can_fit, hanzi))
    matches = dict(zip(fitted, fitter.fit([(c.char, c.pieces) for c in fitted]), strict=True))
    risks = _ink_risks([c for c in fitted if c in eligible], characters, matches, fitter.pieces, sharing)
    forms = defaultdict[str, list[Character]](list)
    for c in sorted(risks, key=lambda c: risks[c] + 0.2 * fit_cost(matches[c]) - 3 * c.guess.chances[c.char]):
        same = forms[said[c] or c.char]
        if len(same) < limits.forms and risks[c] + 8 * RISKS.alone < limits.hopeless:
            same.append(c)
    wanted = [c for c in fitted if c in forms[said[c] or c.char]]
    masks = [fitter.upright(fitter.pieces.mask(c.pieces, fitter.pieces.box(c.pieces))) for c in wanted]
    alone = read_alone(masks, float(np.median([c.line.size for c in hanzi])))
    labels = label_all(wanted, alone, said, page_script([c.char for c in hanzi]), fitter)
    known = [(c, label) for c, label in zip(wanted, labels, strict=True) if bundled().has_strokes(label.char)]
    final = fitter.fit([(label.char, c.pieces) for c, label in known])
    cases = [
        (c, label, match, risks[c] + RISKS.alone * min(max(label.alone, 3 * (label.char == said[c])), 8))
        for (c, label), match in zip(known, final, strict=True)
    ]
    return _decide(sorted(cases, key=lambda case: -_score(*case[1:])), limits)


def _decide(cases: list[tuple[Character, Label, Match, float]], limits: Strictness) -> dict[Character, Taken]:
    """`cases` are best first. A near miss is kept only where it may be a character that the page lacks."""
    cases = [case for case in cases if case[2].crossed < limits.struck and case[2].odds > limits.refused]
    taken: dict[Character, Taken] = {}
    have: set[str] = set()
    for c, label, match, risk in cases:
        bound = limits.safe if label.char in have else limits.risky
        if label.odds > limits.sure and match.odds > limits.agreed and risk < bound:
            taken[c] = Taken(label.char, None, "", _score(label, match, risk))
            have.add(label.char)
    for c, label, match, risk in cases:
        if label.char not in have and label.odds > limits.possible and risk < limits.hopeless:
            taken[c] = Taken(label.char, "unsure", label.others, _score(label, match, risk))
            have.add(label.char)
    return taken


def _score(label: Label, match: Match, risk: float) -> float:
    merit = 0.5 * min(label.odds, 6) - 0.7 * max(risk, -6) - 0.5 * fit_cost(match)
    return float(1 / (1 + np.exp(np.clip(2 - merit / 2, -9, 9))))


def _ink_risks(
    wanted: list[Character],
    characters: Sequence[Character],
    matches: dict[Character, Match],
    pieces: Pieces,
    sharing: Sharing,
) -> dict[Character, float]:
    """The log odds of wrong ink, before the second reading."""
    if not wanted:
        return {}
    owners = {piece: c for c in characters for piece in c.pieces}
    usual_fit, usual_far = np.median([(fit_cost(matches[c]), matches[c].far) for c in wanted], axis=0)
    ill = {
        c: max(0, fit_cost(matches[c]) - usual_fit if c in matches else 0) + max(0, sharing.misplaced[c] - 3)
        for c in characters
    }
    risks = {}
    for c in wanted:
        size, match, box = c.line.size, matches[c], pieces.box(c.pieces)
        area = sum(pieces.areas[piece] for piece in c.pieces)
        gaps = {
            piece: gap / size
            for piece, gap in pieces.gaps(c.pieces, NEAR * size).items()
            if pieces.areas[piece] > 0.003 * size**2
        }
        beside = [
            (owners.get(piece), pieces.areas[piece] / size**2, 1 - gap / NEAR) for piece, gap in gaps.items()
        ]
        risks[c] = float(
            RISKS.base
            + RISKS.intruding * min(np.count_nonzero(pieces.window(box)) / area - 1, 0.1)
            + RISKS.unclear * min(sharing.unclear.get(c, 0), 0.3)
            + RISKS.margin * np.clip(sharing.margins.get(c, 10), 0, 10)
            + RISKS.clearance * min([0.25, *gaps.values()])
            + RISKS.missing * match.missing
            + RISKS.far * max(0, match.far - usual_far)
            + RISKS.stray * max(0, max(match.stray.values()) - 0.13)
            + RISKS.neighbour * max([0, *(min(ill[other], 8) * near for other, _, near in beside if other)])
            + RISKS.leftover * min(sum(more * near for other, more, near in beside if not other), 0.06)
        )
    return risks
