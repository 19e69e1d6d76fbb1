"""A filled sheet to upload."""

import io

import numpy as np
import pypdfium2
from PIL import ImageDraw

from foundry.intake.sheets.template import build_template
from foundry.reference import strokes


def filled_sheet(client, characters, written, pen_mm=0.5, pixels_per_mm=8):
    """A scan of the API's own sheet for `characters`, with the reference strokes in some boxes."""
    pdf = client.get("/v1/template.pdf", params={"characters": characters}).raise_for_status().content
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=pixels_per_mm * 25.4 / 72).to_pil().convert("L")
    for cell in build_template(characters, "a4").layout["pages"][0]["cells"]:
        if cell["char"] in written:
            lines = strokes.skeleton(cell["char"])
            lines = (lines - lines.min((0, 1))) / np.ptp(lines, (0, 1)).max() * 0.8 + 0.1
            for line in (lines * cell["w_mm"] + (cell["x_mm"], cell["y_mm"])) * pixels_per_mm:
                ImageDraw.Draw(page).line(line.ravel().tolist(), 0, round(pen_mm * pixels_per_mm), "curve")
    file = io.BytesIO()
    page.save(file, "JPEG", quality=90)
    return file.getvalue()
