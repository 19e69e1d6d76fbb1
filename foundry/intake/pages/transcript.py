"""What the user says that the pages say, as a second opinion on each character.

A character is looked up by its neighbours, so the text may hold other pages, in any order, and may differ.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from foundry.core.characters import is_hanzi

AROUND = 4  # neighbours on each side that are compared
AGREEING = 3  # of them must be as in the text, one of them next door; fewer follows the text more readily


def expected(read: Sequence[str], text: str) -> list[str]:
    """For each hanzi that was read, in order, what the text has in its place, or "" where it does not say."""
    known = np.array([0] * AROUND + [ord(char) for char in text if is_hanzi(char)] + [0] * AROUND)
    places = {char: np.flatnonzero(known == ord(char)) for char in set(read)}
    codes = np.array([-1] * AROUND + [ord(char) for char in read] + [-1] * AROUND)
    steps = np.delete(np.arange(-AROUND, AROUND + 1), AROUND)
    answers = []
    for at in range(len(read)):
        beside = [places[read[at + step]] - step for step in (-1, 1) if 0 <= at + step < len(read)]
        spots = np.concatenate([np.zeros(0, int), *beside])
        spots = spots[known[spots] > 0]
        agreeing = (known[spots[:, None] + steps] == codes[AROUND + at + steps]).sum(1)
        # Where the character itself agrees, that counts as one neighbour more.
        agreeing += known[spots] == codes[AROUND + at]
        best = Counter(known[spots[agreeing >= max(AGREEING, agreeing.max(initial=0))]].tolist())
        answers.append(chr(next(iter(best))) if len(best) == 1 else "")
    return answers
