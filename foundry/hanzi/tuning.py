"""The tuned values of assembling a hanzi. `python -m lab.score --set NAME=VALUE` tries another.

Lengths are in glyph pixels. A cost is for each stroke, unless it says otherwise. Numba keeps a constant from
another file in its cache after it has changed, so kernels take these as arguments.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Flaws:
    """What it costs to borrow some strokes of a sample at all. More of each keeps only tidier ink."""

    unsure: float = 0.6
    lost: float = 0.6
    excess: float = 0.07
    suspect: float = 3.0
    disputed: float = 0.01
    disputed_if_unsure: float = 0.1
    odd: float = 0.6


@dataclass(frozen=True)
class Costs:
    """What it costs to cover a character with pieces."""

    overstretch: float = 1.0
    unlike: float = 0.16
    unlike_named: float = 0.05
    unexpected: float = 0.5
    seam: float = 0.7
    unnamed: float = 0.1
    left_over: float = 1.1
    rendered: float = 2.0
    temperature: float = 0.13
    reuse: float = 0.25
    care_simple: float = 6.0
    care_unnamed: float = 3.0
    longest_run: int = 8


@dataclass(frozen=True)
class Placing:
    """Where pieces go, and with what pen."""

    plain: float = 0.7
    flare: float = 0.08
    scatter: float = 1.0
    keep_place: float = 0.2
    keep_shape: float = 0.7
    keep_unnamed: float = 0.3
    slack: float = 10.0
    reach: float = 15.0
    relax: int = 1
    visible: int = 1
    finer: float = 0.055


@dataclass(frozen=True)
class Retries:
    """What is done about a glyph that fails its check."""

    tries: int = 3
    give_up: float = 2.0
    stranger: float = 0.55
    held: int = 9


@dataclass(frozen=True)
class Reading:
    """The second reader. More of any of these mends more glyphs, takes longer, and makes the font tidier."""

    checked: int = 3500  # The OCR reads so many of the commonest characters.
    tail: float = 0.15  # At most this share of the commonest is remade, and less of the rarer.
    own_tail: float = 0.2  # A glyph stays if it reads better than this share of the hand's own samples.
    tries: int = 4  # So many other makings are tried.


@dataclass(frozen=True)
class Tuning:
    flaws: Flaws = Flaws()
    costs: Costs = Costs()
    placing: Placing = Placing()
    retries: Retries = Retries()
    reading: Reading = Reading()


TUNED = Tuning()
SIMPLE = 5  # strokes at most: such a character shows every flaw, and has little to tell it from a twin
