"""The whole text as one run of tokens, each with its form and the room that it takes along a line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foundry.core.characters import is_hanzi
from foundry.intake.pages.phrases import pairs as word_pairs
from foundry.writing import breaking
from foundry.writing.breaking import CLOSERS, DASHES, OPENERS, STOPS, is_wide
from foundry.writing.drift import Drift, Variation, drift, looseness, wander
from foundry.writing.options import WritingOptions
from foundry.writing.outlines import Floats
from foundry.writing.paper import SQUARE
from foundry.writing.shapes import Shape, Shapes
from foundry.writing.text import Paragraph


@dataclass(frozen=True)
class Gaps:
    """White between the boxes of neighbours, in hanzi sizes."""

    hanzi: float = 0.18  # before they are drawn together by their ink
    in_word: float = 0.65  # times that, since a word is written in one go
    between_words: float = 1.3
    column: float = 0.25  # the same down a column, where close characters would read as one
    word: float = 0.24  # between a hanzi and a word or number
    letter: float = 0.07  # within a word that had to be split
    before_stop: float = 0.18
    after_comma: float = 0.55
    after_stop: float = 0.62
    inside: float = 0.12  # of brackets and quotes
    outside: float = 0.26
    tuck: float = (
        0.4  # the share of the further white between their inks that is closed; more interlocks them
    )
    most_tuck: float = 0.11
    slim: float = 0.8  # a hanzi shorter than this along the line could be taken for part of its neighbour
    slim_room: float = 0.22  # so it gets this share of the difference on each side
    closest: float = 0.09  # that the inks of neighbours come


# The hand is set down afresh after each stop: it starts this much larger and firmer, and eases off.
FRESH_SIZE, FRESH_PRESSURE, FRESH_REACH = 0.045, 0.5, 3.0
# These lean on the word before them, and come so often that they are dashed off: smaller, and lighter.
PARTICLES, PARTICLE_SIZE, PARTICLE_PRESSURE = "的了着著们們子儿兒么麼吗嗎呢吧啊呀", -0.07, -0.4
WORD_STEP = 0.022  # hanzi sizes by which each word is set down higher or lower
LARGE, BEYOND = 1.08, 0.35  # a hanzi keeps this share of what its longer side has over so many sizes


@dataclass(frozen=True)
class Run:
    """One entry a token. `lengths` and `gaps` (before each) are in hanzi sizes, or in squares.

    `nudges` move a token from the middle of its room. Paragraph n is tokens `bounds[n]` to `bounds[n + 1]`.
    """

    tokens: list[str]
    shapes: list[Shape]
    drift: Drift
    lengths: Floats
    gaps: Floats
    nudges: Floats
    breaks: NDArray[np.bool_]  # whether a line may start with it
    bounds: list[int]


def measure(
    paragraphs: Sequence[Paragraph], shapes: Shapes, options: WritingOptions, longest: float, squared: bool
) -> Run:
    """A word longer than `longest` is split into letters."""
    tokens: list[str] = []
    bounds = [0]
    for paragraph in paragraphs:
        for token in breaking.tokens(paragraph.text.lstrip()):
            too_long = len(token) > 1 and shapes.usual(token).length > longest
            tokens += breaking.letters(token) if too_long else [token]
        bounds.append(len(tokens))
    chosen = shapes.choose(tokens, options.seed)
    pairs = list(zip([tokens[0], *tokens], tokens, strict=False))
    joined = np.array([after in PARTICLES or before + after in word_pairs() for before, after in pairs])
    varied = _not_too_large(_varied(tokens, bounds, joined, options), tokens, chosen)
    breaks = np.array([breaking.may_break(*pair) for pair in pairs])
    if squared:
        varied = varied._replace(size=0.7 * varied.size, across=0.7 * varied.across)
        lengths, nudges = _squares(tokens, chosen)
        return Run(tokens, chosen, varied, lengths, 0 * lengths, nudges + 0.6 * varied.gap, breaks, bounds)
    stretch = varied.size + varied.aspect * (-0.5 if options.vertical else 0.5)
    lengths = np.array([shape.length for shape in chosen]) * np.exp(stretch)
    gaps = _gaps(pairs, joined, chosen, varied, options.vertical, Gaps())
    return Run(tokens, chosen, varied, lengths, gaps, 0 * gaps, breaks, bounds)


def _varied(
    tokens: Sequence[str], bounds: Sequence[int], joined: NDArray[np.bool_], options: WritingOptions
) -> Drift:
    """`joined` is whether a token goes on with the word before it."""
    varied = drift(len(tokens), options.neatness, options.seed, Variation())
    places = np.arange(len(tokens))
    fresh = np.array([False, *(token[-1] in STOPS for token in tokens)])
    fresh[bounds] = True
    since = places - np.maximum.accumulate(np.where(fresh[:-1], places, 0))
    start = np.exp(-since / FRESH_REACH) - 0.35  # less its mean over a usual phrase
    # A whole word turned as far as one hanzi would leave the line.
    steady = 1 / np.sqrt([len(token) for token in tokens])
    particle, loose = np.array([token in PARTICLES for token in tokens]), looseness(options.neatness)
    word = np.maximum.accumulate(places * ~joined)
    return varied._replace(
        size=varied.size + loose * (FRESH_SIZE * start + PARTICLE_SIZE * particle),
        pressure=varied.pressure + FRESH_PRESSURE * start + PARTICLE_PRESSURE * particle,
        tilt=varied.tilt * steady,
        across=varied.across + loose * WORD_STEP * wander(len(tokens), 0.01, options.seed, 50)[word],
    )


def _not_too_large(varied: Drift, tokens: Sequence[str], shapes: Sequence[Shape]) -> Drift:
    """A glyph that is large already would stand out where the drift is at its largest too."""
    extents = np.array(
        [s.outline.extent if s.outline and is_hanzi(t[0]) else 0 for t, s in zip(tokens, shapes, strict=True)]
    )
    stretch = np.exp(varied.aspect / 2)
    side = (np.maximum(extents.real * stretch, extents.imag / stretch) * np.exp(varied.size)).clip(LARGE)
    return varied._replace(size=varied.size + np.log((LARGE + BEYOND * (side - LARGE)) / side))


def _gaps(
    pairs: Sequence[tuple[str, str]],
    joined: NDArray[np.bool_],
    shapes: Sequence[Shape],
    varied: Drift,
    vertical: bool,
    gaps: Gaps,
) -> Floats:
    usual, tucks = np.array([_gap(before, after, vertical, gaps) for before, after in pairs]).T
    usual *= np.where(tucks == 1, np.where(joined, gaps.in_word, gaps.between_words), 1)
    before, after = np.array([shape.before for shape in shapes]), np.array([shape.after for shape in shapes])
    white = (np.roll(after, 1, axis=0) + before).min(axis=1)  # between the inks when the boxes touch
    slim = np.maximum(0, gaps.slim - np.array([shape.length for shape in shapes]))
    usual += (tucks == 1) * gaps.slim_room * (slim + np.roll(slim, 1))
    wanted = usual * np.exp(varied.gap / gaps.hanzi * 0.8) - tucks * np.minimum(
        gaps.tuck * white, gaps.most_tuck
    )
    return np.where(usual > 0, np.maximum(wanted, gaps.closest - np.minimum(white, gaps.most_tuck)), 0)


def _gap(before: str, after: str, vertical: bool, gaps: Gaps) -> tuple[float, float]:
    """The gap, and how far the two may be drawn together by their ink: fully for two hanzi."""
    last, first = before[-1], after[0]
    if last.isspace() or first.isspace():
        return 0.0, 0.0
    if first in STOPS:
        return gaps.before_stop, 0.3
    if first in CLOSERS or last in OPENERS:
        return gaps.inside, 0.5
    if last in STOPS and (is_wide(last) or is_wide(first)):
        return (gaps.after_stop if last in "。！？.!?" else gaps.after_comma), 0.0
    if first in OPENERS + DASHES or last in CLOSERS + DASHES:
        return gaps.outside, 0.0
    if is_wide(last) and is_wide(first):
        return gaps.column if vertical else gaps.hanzi, 1.0
    return (gaps.word if is_wide(last) or is_wide(first) else gaps.letter), 0.0


def _squares(tokens: Sequence[str], shapes: Sequence[Shape]) -> tuple[Floats, Floats]:
    """As schools teach: a square for each hanzi or mark, and one between a stop and the quote beside it."""
    lengths, nudges = np.ones(len(tokens)), np.zeros(len(tokens))
    for place, (token, shape) in enumerate(zip(tokens, shapes, strict=True)):
        before = tokens[place - 1] if place else " "
        paired = (before in STOPS and token in "”’」』") or (before in "：:" and token in "“‘「『")
        if token.isspace():
            lengths[place] = math.floor(shape.length)
        elif paired or (before in "”’」』" and token in STOPS and lengths[place - 1] == 1):
            lengths[place - 1 : place + 1], nudges[place - 1] = 0.5, 0.0
        elif token[0] in DASHES:
            lengths[place] = len(token)
        elif not is_wide(token[0]) and token not in STOPS:
            lengths[place] = math.ceil((shape.length + 0.15) / SQUARE)
        elif token in STOPS + CLOSERS + OPENERS:
            nudges[place] = (0.5 if token in OPENERS else -0.5) * max(0.0, 0.6 - shape.length)
    return lengths, nudges
