"""The sheets to print, as a PDF, and where their boxes are."""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from foundry.core.errors import InputError
from foundry.core.options import Script
from foundry.intake.characters import template_characters
from foundry.intake.sheets import geometry, wording
from foundry.intake.sheets.code import PageCode, encode, paginate
from foundry.intake.sheets.editions import default_characters
from foundry.intake.sheets.geometry import FRAME_WIDTH, GRID, PAPERS, PROMPT_SIDE, Paper
from foundry.intake.sheets.lettering import can_draw, draw_text, new_canvas, text_width

SMALL_PRINT = 2.75  # the em of the instructions, in millimetres


@dataclass(frozen=True)
class Template:
    """`layout` gives each box in millimetres from the paper's top left corner.

    `unshown` holds the characters that we cannot draw, whose boxes are labelled by code point.
    """

    pdf: bytes
    layout: dict[str, Any]
    unshown: str = ""


def build_template(
    characters: str | None = None, paper: str = "a4", script: Script = "simplified"
) -> Template:
    """`characters` is a list as a user typed it; None gives our own sheets for writers of that `script`."""
    size = next((name for name in PAPERS if name == paper.lower()), None)
    if size is None:
        raise InputError("bad_paper", f"Choose {' or '.join(PAPERS)} for the paper.")
    chosen = default_characters(script) if characters is None else template_characters(characters)
    pages = paginate(chosen)
    file = io.BytesIO()
    width, height = PAPERS[size]
    canvas = new_canvas(file, (width * mm, height * mm))
    canvas.setTitle(f"handfont {wording.in_script(wording.TITLE, script)}")
    canvas.setAuthor("handfont")
    left, top = geometry.frame_origin(size)
    for number, page in enumerate(pages, 1):
        canvas.transform(mm, 0, 0, -mm, left * mm, (height - top) * mm)
        code = PageCode(size, number, len(pages), page)
        _draw_strips(canvas, code)
        _draw_words(
            canvas, code, wording.ADVICE if characters is None else wording.ADVICE_FOR_OWN_LIST, script
        )
        _draw_cells(canvas, page, script)
        canvas.showPage()
    canvas.save()
    layout = {"pages": [_layout(page, size) for page in pages]}
    return Template(file.getvalue(), layout, "".join(char for char in chosen if not can_draw(char)))


def _layout(characters: str, paper: Paper) -> dict[str, Any]:
    left, top = geometry.frame_origin(paper)
    cells = [
        {
            "char": char,
            "x_mm": round(left + geometry.box(index).left, 3),
            "y_mm": round(top + geometry.box(index).top, 3),
            "w_mm": geometry.BOX_SIDE,
            "h_mm": geometry.BOX_SIDE,
        }
        for index, char in enumerate(characters)
    ]
    return {"width_mm": PAPERS[paper][0], "height_mm": PAPERS[paper][1], "cells": cells}


def _draw_strips(canvas: Canvas, code: PageCode) -> None:
    squares = [(x - 0.5, y - 0.5, 1.0) for x, y in geometry.module_centres()[encode(code)]]
    module = geometry.MARKER_SIDE / 6
    for marker in range(len(geometry.MARKER_CODES)):
        left, top = geometry.marker_corners(marker)[0]
        black = np.argwhere(np.pad(geometry.marker_bits(marker), 1) == 0)
        squares += [(left + column * module, top + row * module, module) for row, column in black]
    # One path, so that no viewer shows seams between the squares.
    canvas.addLiteral(" ".join(f"{x:.3f} {y:.3f} {side:.3f} {side:.3f} re" for x, y, side in squares) + " f")


def _draw_words(canvas: Canvas, code: PageCode, advice: tuple[str, ...], script: Script) -> None:
    draw_text(canvas, wording.in_script(f"{wording.TITLE}  handfont", script), 0, 10.3, 4.6)
    count = wording.in_script(wording.page_count(code.page, code.pages), script)
    draw_text(canvas, count, FRAME_WIDTH - text_width(count, 3.4), 11.2, 3.4)
    footer = wording.LICENCE if code.page == 1 else advice
    for lines, top in (
        (wording.INSTRUCTIONS, 15.8),
        (footer, GRID.bottom + (2.4 if len(footer) > 2 else 3.8)),
    ):
        for at, line in enumerate(lines):
            size = min(SMALL_PRINT, FRAME_WIDTH / text_width(line, 1))
            draw_text(canvas, wording.in_script(line, script), 0, top + at * 1.1 * SMALL_PRINT, size)


def _draw_cells(canvas: Canvas, characters: str, script: Script) -> None:
    _draw_dots(canvas, geometry.anchors(), geometry.ANCHOR_DOT)
    side = round(geometry.BOX_SIDE)
    outline = np.argwhere(np.pad(np.zeros((side - 1, side - 1)), 1, constant_values=1))
    for index, char in enumerate(characters):
        _draw_dots(canvas, outline + np.array(geometry.box(index)[:2]), geometry.GUIDE_DOT)
        _draw_prompt(
            canvas, char, wording.in_script(wording.sign_name(char), script), geometry.label(index, char)
        )


def _draw_dots(canvas: Canvas, centres: np.ndarray, diameter: float) -> None:
    """Each is a very short line with round ends."""
    lines = " ".join(f"{x - 0.005:.3f} {y:g} m {x + 0.005:.3f} {y:g} l" for x, y in centres.tolist())
    canvas.addLiteral(f"q 1 J {diameter} w {lines} S Q")


def _draw_prompt(canvas: Canvas, char: str, name: str, label: geometry.Rect) -> None:
    left, top, right, bottom = label
    canvas.saveState()
    edge = canvas.beginPath()
    edge.rect(left, top, right - left, bottom - top)
    canvas.clipPath(edge, stroke=0)  # the reader erases the label, and nothing beyond it
    if can_draw(char):
        draw_text(canvas, char, left + (PROMPT_SIDE - text_width(char, PROMPT_SIDE)) / 2, top, PROMPT_SIDE)
        for at, word in enumerate(name.split(" ", 1)):
            draw_text(canvas, word, left + PROMPT_SIDE + 0.4, top + 2.2 * at, 2.2 - 0.25 * at)
    else:
        digits = f"{ord(char):04X}"
        narrow = geometry.is_ideograph(char)
        for at, line in enumerate([f"U+{digits[:-4]}", digits[-4:]] if narrow else [f"U+{digits}"]):
            size = min(2.2 if narrow else 3.2, (right - left) / text_width(line, 1))
            draw_text(canvas, line, left, top + (2.2 * at if narrow else 1.0), size)
    canvas.restoreState()
