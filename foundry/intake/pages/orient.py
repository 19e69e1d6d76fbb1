"""Which way up a flat page is, and whether its lines are rows or columns."""

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.intake.pages.fitting import Fitter, can_fit
from foundry.intake.pages.paper import Page
from foundry.intake.pages.recognise import Line, read_strip, strip_of
from foundry.intake.pages.segment import Character, Pieces

TRIAL_LINES, TRIAL_PIXELS = 6, 320  # the most lines that are read both ways, and how much of each
CLEAR_LEAD = 5.0  # characters read one way beyond the other, at which the trial ends
TRIAL_CHARACTERS = 10  # that are fitted both as rows and as columns


def reading_lead(page: Page, lines: list[Line]) -> float:
    """Above 0 where the lines read better as they are than upside down."""
    lead = 0.0
    for line in sorted(lines, key=lambda line: -len(line.y))[:TRIAL_LINES]:
        strip = strip_of(page, line)
        strip = strip[:, max(0, (strip.shape[1] - TRIAL_PIXELS) // 2) :][:, :TRIAL_PIXELS]
        for way in (1, -1):
            guesses = read_strip(strip[::way, ::way])
            lead += way * sum(guess.chances[guess.char] ** 4 for guess in guesses if is_hanzi(guess.char))
        if abs(lead) > CLEAR_LEAD:
            break
    return lead


def upright_fitter(characters: list[Character], pieces: Pieces) -> Fitter:
    """The recogniser reads a column laid on its side like a row, so the stroke finder tells them apart."""
    surest = sorted(filter(can_fit, characters), key=lambda c: -c.guess.chances[c.char])
    claims = [(c.char, c.pieces) for c in {c.char: c for c in surest}.values()][:TRIAL_CHARACTERS]
    fitters = (Fitter(pieces, sideways) for sideways in (False, True))
    return max(fitters, key=lambda fitter: np.sum([match.odds for match in fitter.fit(claims)]))
