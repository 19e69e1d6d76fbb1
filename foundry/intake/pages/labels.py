"""How sure a hanzi's label is: by the line's reading, a second of its ink alone, the finder and the text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.intake.pages.fitting import Fitter
from foundry.intake.pages.phrases import pairs
from foundry.intake.pages.segment import Character
from foundry.intake.pages.settle import fit_cost
from foundry.intake.pages.transcript import expected
from foundry.reference import BIG5_COMMON, GB2312, bundled

FLOOR = 1e-3  # the chance of a reading that is not among the likeliest
IN_LINE = 0.4  # of the evidence; the rest is the reading of the ink alone
FOREIGN = 0.1  # what a rival's chance is multiplied by if it is not of the page's script
# Different characters of the other script from which a page is taken to use both, and their share of its own.
MIXED, MIXED_SHARE = 4, 0.15
OPEN = 5.0  # log odds below which the finder compares a label with its rival
FINDER_SAY = 1.5  # the most that this adds to them
WORD_SAY = 1.5  # what it adds to those of a reading that it makes a common word with a neighbour
TEXT_SAY = 5.0  # what the user's text adds to the log odds of the character that it has
TWIN = 2.0  # the most by which a rival that makes a word may fit worse, and still put a label in doubt
OTHERS = 4
# What differs from another character only in where a stroke starts or ends, which a quick hand does not keep.
# Such a label needs a word or the text to bear it out.
LOOKALIKES = {
    "几": "儿",
    "己": "已",
    "已": "己",
    "巳": "已",
    "未": "末",
    "末": "未",
    "士": "土",
    "曰": "日",
    "夭": "天",
}


@dataclass(frozen=True)
class Label:
    """`odds` are the log odds of `char` against its likeliest rival, and `alone` those of its ink alone.

    `in_context` is whether it makes a word with a neighbour, or the text has it.
    """

    char: str
    odds: float
    alone: float
    others: str
    in_context: bool


class Context(NamedTuple):
    """What was read on either side of a character, and what the user's text has in its place, if any."""

    before: str
    after: str
    said: str

    def suits(self, char: str) -> bool:
        """Whether the character makes a common word here."""
        return bool(char and pairs() & {self.before + char, char + self.after})


def contexts_of(characters: Sequence[Character], text: str) -> dict[Character, Context]:
    """For each hanzi among a page's characters, which are in order."""
    read = ["", *(c.char for c in characters), ""]
    hanzi = {c: at for at, c in enumerate(characters) if is_hanzi(c.char)}
    said = expected([c.char for c in hanzi], text)
    return {
        c: Context(read[at], read[at + 2], char) for (c, at), char in zip(hanzi.items(), said, strict=True)
    }


def page_script(read: Sequence[str]) -> set[str]:
    """The characters of the script that a page is in, or of both."""
    scripts = set(GB2312), set(BIG5_COMMON)
    own = [len(script.intersection(read) - other) for script, other in (scripts, scripts[::-1])]
    least = min(max(MIXED, MIXED_SHARE * max(own)), max(own))
    return set().union(*(script for script, count in zip(scripts, own, strict=True) if count >= least))


def label_all(
    characters: Sequence[Character],
    alone: Sequence[dict[str, float]],
    contexts: dict[Character, Context],
    script: set[str],
    fitter: Fitter,
) -> list[Label]:
    """`alone` is each one's second reading."""
    ranked = [_ranked(c, again, contexts[c], script) for c, again in zip(characters, alone, strict=True)]
    claims = [
        (char, c.pieces)
        for c, readings in zip(characters, ranked, strict=True)
        if readings[0][1] - readings[1][1] < OPEN
        for char, _ in readings[:2]
        if bundled().has_strokes(char)
    ]
    costs = dict(zip(claims, map(fit_cost, fitter.fit(claims)), strict=True))
    labels = []
    for c, again, readings in zip(characters, alone, ranked, strict=True):
        (char, best), (rival, second) = readings[:2]
        odds = best - second
        if (char, c.pieces) in costs and (rival, c.pieces) in costs:
            odds += np.clip(costs[rival, c.pieces] - costs[char, c.pieces] - 0.5, -2 * FINDER_SAY, FINDER_SAY)
        confirmed = char == contexts[c].said
        if not confirmed and char not in script and rival in script:
            odds += np.log(FOREIGN)
        chance = again.get(char, FLOOR)
        rest = sum(p * (1 if other in script else FOREIGN) for other, p in again.items() if other != char)
        others = "".join(other for other, _ in readings[1:] if other and is_hanzi(other))[:OTHERS]
        in_context = confirmed or contexts[c].suits(char)
        labels.append(Label(char, float(odds), float(np.log(chance / (rest + 1e-4))), others, in_context))
    twins = LOOKALIKES | _twins(characters, labels, contexts, fitter)
    return [
        replace(label, odds=min(label.odds, 0), others=(twin + label.others.replace(twin, ""))[:OTHERS])
        if (twin := twins.get(label.char)) and not label.in_context
        else label
        for c, label in zip(characters, labels, strict=True)
    ]


def _twins(
    characters: Sequence[Character], labels: list[Label], contexts: dict[Character, Context], fitter: Fitter
) -> dict[str, str]:
    """Labels that this hand may use for another character, as some write 己 like 已, and that character.

    It shows where only the other makes a word, and has as many strokes, and they fit the ink nearly as well.
    """
    count = bundled().stroke_count
    suspects = [
        (label.char, other, c.pieces)
        for c, label in zip(characters, labels, strict=True)
        if bundled().has_strokes(label.char) and not contexts[c].suits(label.char)
        for other in filter(bundled().has_strokes, label.others)
        if contexts[c].suits(other) and count(other) == count(label.char)
    ]
    own = fitter.fit([(char, ink) for char, _, ink in suspects])
    rival = fitter.fit([(other, ink) for _, other, ink in suspects])
    return {
        char: other
        for (char, other, _), first, second in zip(suspects, own, rival, strict=True)
        if fit_cost(second) < fit_cost(first) + TWIN
    }


def _ranked(
    character: Character, again: dict[str, float], context: Context, script: set[str]
) -> list[tuple[str, float]]:
    """Each reading and its log likelihood, best first. The label is the line's, or else the text's."""
    first, said = character.guess.chances, context.said
    scores = {
        char: IN_LINE * np.log(first.get(char, 0) + FLOOR)
        + (1 - IN_LINE) * np.log(again.get(char, 0) + FLOOR)
        + WORD_SAY * context.suits(char)
        + TEXT_SAY * (char == said != "")
        + np.log(FOREIGN) * (char not in script and char not in (said, character.char))
        for char in dict.fromkeys([*first, *again, said])
    }
    label = max(filter(None, (character.char, said)), key=scores.__getitem__)
    return sorted(scores.items(), key=lambda pair: (pair[0] != label, -pair[1]))
