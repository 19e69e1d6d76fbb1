"""From a photo of any page of handwriting to samples: the stages, in order."""

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.intake.ink import Grey, framed
from foundry.intake.pages.cutout import cut_out, scales
from foundry.intake.pages.fitting import Fitter, can_fit
from foundry.intake.pages.flatten import Warp, fit_warp
from foundry.intake.pages.layout import Layout
from foundry.intake.pages.orient import reading_lead, upright_fitter
from foundry.intake.pages.paper import Page, clean_page
from foundry.intake.pages.printed import find_print
from foundry.intake.pages.recognise import measure_lines, read_line
from foundry.intake.pages.result import FreePage, Quad
from foundry.intake.pages.segment import Character, Pieces, segment
from foundry.intake.pages.settle import settle
from foundry.intake.pages.signs import judge_signs
from foundry.intake.pages.verdict import Taken, decide, examine
from foundry.intake.pages.writers import signature
from foundry.intake.problems import Refusal

MOST_CHARACTERS = 4000  # on one page, by the length of its lines; a close-written A3 sheet has about half
SIZES = (0.6, 1.7)  # of the page's usual writing: lines beyond these are notes, headings or small print
LEAST_DOUBTS = 5  # that show a page to be handwriting, where none of it is sure
MOST_BLUR = 5.5  # one sigma of an edge, in sample pixels; with more, strokes run together


def read_lines(rgb: Grey, layout: Layout, text: str) -> FreePage:
    """As `read_page`, once the photo is known to show text."""
    if sum(np.ptp(line[:, 0]) for line in layout.lines) > MOST_CHARACTERS:
        raise Refusal("too_small")
    warp = fit_warp(layout, max(rgb.shape))
    page, pieces, flipped = _right_way_up(clean_page(rgb, warp))
    lines = measure_lines(page, pieces.stats[1:])
    characters = segment(pieces, lines, [read_line(page, line) for line in lines])
    if not any(map(can_fit, characters)):
        raise Refusal("no_handwriting")
    fitter = upright_fitter(characters, pieces)
    sharing = settle(characters, fitter)
    printed = find_print(page, characters, fitter)
    written = [c for c in characters if c.pieces and c not in printed]
    quads = dict(zip(written, _corners(written, fitter, warp, flipped) / rgb.shape[1::-1], strict=True))
    eligible = _eligible(written, page, quads)
    taken = decide(examine(characters, set(eligible), fitter, sharing, text))
    if all(one.doubt for one in taken.values()) and len(taken) < LEAST_DOUBTS:
        raise Refusal("only_print" if len(printed) > len(written) else "no_handwriting")
    taken |= judge_signs(eligible, fitter, sharing)
    return _finished(page, fitter, {c: taken[c] for c in written if c in taken}, quads, len(written))


def _right_way_up(page: Page) -> tuple[Page, Pieces, bool]:
    pieces = Pieces(page.solid)
    if reading_lead(page, measure_lines(page, pieces.stats[1:])) >= 0:
        return page, pieces, False
    page = page.upside_down()
    return page, Pieces(page.solid), True


def _corners(characters: list[Character], fitter: Fitter, warp: Warp, flipped: bool) -> Floats:
    """(N, 4, 2): of each one's box in the photo, clockwise from its top left."""
    boxes = np.reshape([fitter.pieces.box(c.pieces, 3) for c in characters], (-1, 4))
    corners = np.roll(boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]], fitter.sideways, axis=1)
    return warp.to_photo(np.array(warp.shape[::-1]) - corners if flipped else corners)


def _eligible(written: list[Character], page: Page, quads: dict[Character, Floats]) -> list[Character]:
    """Those that are of the usual size, wholly in the photo, and not struck out by a long line."""
    usual = np.median([c.line.size for c in written]) if written else 1
    struck = np.concatenate([np.zeros((0, 2)), *page.strikes])
    return [
        c
        for c in written
        if SIZES[0] < c.line.size / usual < SIZES[1]
        and not (np.abs(struck - (c.guess.x, c.y)).max(1) < 0.45 * c.line.size).any()
        and np.abs(quads[c] - 0.5).max() < 0.5
    ]


def _finished(
    page: Page, fitter: Fitter, taken: dict[Character, Taken], quads: dict[Character, Floats], seen: int
) -> FreePage:
    sure = {c: one.char for c, one in taken.items() if one.doubt is None and is_hanzi(one.char)}
    measured = sure or {c: one.char for c, one in taken.items() if is_hanzi(one.char)}
    enlarged = dict(zip(taken, scales(list(taken), measured, fitter.pieces), strict=True))
    samples: list[Sample] = []
    places: list[Quad] = []
    for c, one in taken.items():
        writing = cut_out(page, fitter.pieces, c, enlarged[c], is_hanzi(one.char))
        if writing is None:
            continue
        ink = fitter.upright(writing.ink)
        _, top, _, bottom = fitter.pieces.box(c.pieces)
        drop = 0 if is_hanzi(one.char) or fitter.sideways else (top + bottom) / 2 - c.y
        ink = framed(ink, (ink.shape[1] / 2, len(ink) / 2 - drop * enlarged[c][1]))
        doubt = one.doubt or ("blurred" if writing.blur > MOST_BLUR else None)
        samples.append(Sample(one.char, ink, "page", doubt, one.others, round(one.score, 4)))
        places.append(tuple((x, y) for x, y in quads[c].round(4).tolist()))
    if sum(sample.doubt == "blurred" for sample in samples) >= 0.7 * len(samples):
        raise Refusal("too_blurred")
    matches = fitter.fit([(char, c.pieces) for c, char in sure.items()])
    forms = [
        (char, fitter.turned(match.skeleton * enlarged[c]), len(c.pieces))
        for (c, char), match in zip(sure.items(), matches, strict=True)
    ]
    return FreePage(tuple(samples), tuple(places), signature(forms), seen)
