"""The tuned values of assembling a hanzi. `python -m lab.score --try GROUP.NAME=VALUE` scores another.

Lengths are in glyph pixels. A cost is for each stroke, unless it says otherwise. Numba keeps a constant from
another file in its cache after it has changed, so kernels take these, as named tuples, in arguments.
"""

from typing import NamedTuple


class Flaws(NamedTuple):
    """What it costs to borrow some strokes of a sample at all. More of any keeps only tidier ink."""

    unsure: float = 0.6  # The strokes may not run where they were found.
    lost: float = 0.6  # One of them may not have been found at all.
    suspect: float = 3.0  # The whole sample fits badly: it may be miswritten, or crossed out.
    disputed: float = 0.07  # This is for each pixel of unsure ink that may be a neighbouring part's.


class Costs(NamedTuple):
    """What it costs to cover a character with pieces. Stretching a piece by a factor of e costs 1."""

    unlike: float = 0.16  # Its shape differs in the reference; more borrows fewer strokes from other parts.
    unlike_named: float = 0.05  # The same, for a piece that is the very part that is wanted.
    unexpected: float = 0.9  # Its ink differs from the predicted shape; more is more legible and less varied.
    seam: float = 1.0  # This is for each piece; more keeps larger parts whole, flaws and all.
    left_over: float = 1.1  # A stroke outside any part is expected to cost this; more splits fewer parts.
    rendered: float = 2.0  # A stroke from the renderer costs this; more puts up with worse ink instead.
    temperature: float = 0.13  # Gumbel noise of this size spreads the work among donors, in a lively hand.
    care: float = 6.0  # Flaws count so many times in a simple character, and nearly so in the commonest.
    common: float = 3e-4  # A character with this share of text gets half of that care; more tidies fewer.
    sure: float = 0.15  # A part that costs less is taken whole, without a look at its own parts.
    longest_run: int = 8  # So many strokes at most are matched by their shape alone.


class Placing(NamedTuple):
    """Where pieces go. The first counts in full for a lively hand, and less for a steady one."""

    plain: float = 0.7  # This share of a simple character's prediction gives way to the reference's shape.
    finer: float = 0.08  # Moved ink swells where strokes meet; a pen finer by this share there offsets it.
    crowding: float = 22.0  # That reaches so far from a second stroke.
    slack: float = 10.0  # Strokes from another part may miss the target by this; less makes lines wobble.


class Limits(NamedTuple):
    """The most of each fault that passes the check. More of any but the last retries fewer glyphs."""

    bare: float = 0.55  # This share of a stroke may lack ink.
    astray: float = 14.0  # A stroke from another part may miss its target by this, before it is bent.
    foreign: float = 0.1  # This share of a piece's ink may lie far from its strokes.
    far: float = 9.0  # That is how far, beyond the pen; a third of it in a simple character.
    overlap: float = 26.0  # For this length a stroke may run in the ink of one that it should clear.
    hidden: float = 0.6  # This share of a stroke may be lost in other pieces.
    drift: float = 11.0  # So much paper may open between strokes that should touch.
    held: int = 9  # Up to so many strokes, the reference's topology must hold; more tidies the hand.


class Retries(NamedTuple):
    """What is done about a glyph that fails its check."""

    tries: int = 2  # It is planned so many times, and a simple one thrice that; more mends more, slowly.
    rendered: float = 0.55  # A stroke from the renderer counts for this fault: it is right, but foreign.


class Reading(NamedTuple):
    """The second reader. More of any of these mends more glyphs, takes longer, and makes the font tidier."""

    checked: int = 3500  # The OCR reads so many of the commonest characters.
    tail: float = 0.15  # At most this share of the commonest is remade, and less of the rarer.
    own_tail: float = 0.2  # A glyph stays if it reads better than this share of the hand's own samples.
    tries: int = 4  # So many other makings are tried.


class Tuning(NamedTuple):
    flaws: Flaws = Flaws()
    costs: Costs = Costs()
    placing: Placing = Placing()
    limits: Limits = Limits()
    retries: Retries = Retries()
    reading: Reading = Reading()


TUNED = Tuning()
SIMPLE = 5  # strokes at most: such a character shows every flaw, and has little to tell it from a twin
