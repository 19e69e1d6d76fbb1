"""A filled sheet to upload."""

import io

import numpy as np
import pypdfium2
from PIL import ImageDraw

from foundry.intake.sheets.template import build_template
from foundry.reference import bundled


def filled_sheet(client, characters, written, seed=0, pen_mm=0.5, pixels_per_mm=6):
    """A scan of the API's own sheet for `characters`, with the reference strokes in some boxes.

    Another `seed` writes them again. Another `pen_mm` is the same writing in a darker or paler photo.
    """
    pdf = client.get("/v1/template.pdf", params={"characters": characters}).raise_for_status().content
    page = pypdfium2.PdfDocument(pdf)[0].render(scale=pixels_per_mm * 25.4 / 72).to_pil().convert("L")
    for cell in build_template(characters, "a4").layout["pages"][0]["cells"]:
        if cell["char"] in written:
            lines = bundled().skeleton(cell["char"])
            lines = lines + np.random.default_rng(seed).normal(0, 0.025 * np.ptp(lines), (len(lines), 1, 2))
            lines = (lines - lines.min((0, 1))) / np.ptp(lines, (0, 1)).max() * 0.8 + 0.1
            for line in (lines * cell["w_mm"] + (cell["x_mm"], cell["y_mm"])) * pixels_per_mm:
                ImageDraw.Draw(page).line(line.ravel().tolist(), 0, round(pen_mm * pixels_per_mm), "curve")
    file = io.BytesIO()
    page.save(file, "JPEG", quality=90)
    return file.getvalue()
