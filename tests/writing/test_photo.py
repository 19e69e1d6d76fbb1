"""Paper is photographed through a known distortion, and what is found is taken back through it."""

import cv2
import numpy as np
import pytest
from PIL import Image

from foundry.core.errors import InputError
from foundry.writing.options import WritingOptions
from foundry.writing.photo import Photo
from tests.writing.kit import PROSE, encoded, lines, pdf_text, picture, saved, written

WIDTH, HEIGHT, PITCH, TOP, LEFT, RIGHT, ROWS = 900, 1200, 50, 150, 100, 800, 18


def ruled(colour=(190, 200, 225), dotted=False, margin=False, lost=None):
    sheet = np.full((HEIGHT, WIDTH, 3), 245, np.uint8)
    x = np.arange(LEFT, RIGHT)
    for row in set(range(ROWS + 1)) - {lost}:
        sheet[TOP + row * PITCH, x[x % 8 < 4] if dotted else x] = colour
    if margin:
        sheet[:, LEFT + 90 : LEFT + 92] = (230, 120, 120)
    return cv2.putText(sheet, "No.____ Date____", (500, 90), 0, 0.8, (90, 90, 90))


def squared():
    sheet = np.full((HEIGHT, WIDTH, 3), 245, np.uint8)
    for top in TOP + 62 * np.arange(15):
        for left in range(LEFT, RIGHT, PITCH):
            cv2.rectangle(sheet, (left, top), (left + PITCH, top + PITCH), (110, 180, 140))
    return sheet


class Camera:
    """Turned, in perspective, with a curl and a shadow, on a desk with a grain."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)
        corners = np.array([0, WIDTH, WIDTH + 1j * HEIGHT, 1j * HEIGHT])
        turn = 0.82 * np.exp(1j * self.rng.uniform(-0.1, 0.1))
        seen = (
            (corners - corners.mean()) * turn + corners.mean() + self.rng.uniform(-25, 25, (4, 2)) @ [1, 1j]
        )
        self.warp = cv2.getPerspectiveTransform(
            *(np.float32([c.real, c.imag]).T.copy() for c in (seen, corners))
        )

    def flat(self, points):
        pairs = np.stack([points.real, points.imag], axis=-1).reshape(1, -1, 2)
        flat = (cv2.perspectiveTransform(pairs, self.warp)[0] @ [1, 1j]).reshape(points.shape)
        return flat + 9j * np.sin(flat.real / 200)

    def shoot(self, sheet):
        y, x = np.mgrid[:HEIGHT, :WIDTH].astype(float)
        flat = self.flat(x + 1j * y)
        desk = np.uint8((70, 45, 30) * (1 + 0.2 * np.sin(y / 3))[..., None])
        soft = cv2.GaussianBlur(sheet, (0, 0), 0.7)
        seen = cv2.remap(soft, np.float32(flat.real), np.float32(flat.imag), 1, desk, cv2.BORDER_TRANSPARENT)
        light = 0.85 + 0.15 * np.tanh((x - 0.3 * y - 200) / 60)
        return (
            (seen * light[..., None] + self.rng.normal(0, 2, (HEIGHT, WIDTH, 1)))
            .clip(0, 255)
            .astype(np.uint8)
        )

    def on_sheet(self, points, paper):
        return self.flat(points * WIDTH / paper.width - 0.5 - 0.5j)


@pytest.mark.parametrize(
    ("seed", "kind"),
    list(enumerate([{}, {"dotted": True, "colour": (90, 90, 90)}, {"margin": True, "lost": 7}])),
)
def test_writing_follows_every_rule_of_a_photo(seed, kind):
    camera = Camera(seed)
    paper = Photo(encoded(camera.shoot(ruled(**kind))), "photo").paper(WritingOptions())
    assert paper.guided and len(paper.lines) == ROWS
    start = LEFT + 90 * kind.get("margin", 0)
    for row, line in enumerate(paper.lines):
        path = camera.on_sheet(line.path, paper)
        np.testing.assert_allclose(path.imag, TOP + (row + 0.6) * PITCH, atol=0.06 * PITCH)
        assert start < path[0].real < start + PITCH and RIGHT - 1.5 * PITCH < path[-1].real < RIGHT


def test_squares_are_found_and_the_strips_between_rows_left_empty():
    camera = Camera(5)
    paper = Photo(encoded(camera.shoot(squared())), "photo").paper(WritingOptions())
    centres = [camera.on_sheet(line.at(line.cells)[0], paper) for line in paper.lines]
    true = LEFT + PITCH * (np.arange(14) + 0.5) + 1j * (TOP + PITCH / 2 + 62 * np.arange(15))[:, None]
    assert np.abs(np.array(centres) - true).max() < 0.08 * PITCH


def test_graph_paper_takes_two_rows_to_a_line_and_keeps_a_margin():
    sheet, camera = np.full((HEIGHT, WIDTH, 3), 245, np.uint8), Camera(3)
    sheet[::24] = sheet[:, ::24] = (180, 200, 210)
    paper = Photo(encoded(camera.shoot(sheet)), "photo").paper(WritingOptions())
    paths = np.array([camera.on_sheet(line.path, paper) for line in paper.lines])
    assert len(paths) > 20 and all(line.cells is None for line in paper.lines)
    np.testing.assert_allclose(np.diff(paths.imag, axis=0), 48, atol=4)
    assert paths.real.min() > 45 and paths.real.max() < WIDTH - 45


@pytest.mark.parametrize("vertical", [False, True])
def test_on_plain_paper_the_writing_stays_on_the_sheet(vertical):
    camera = Camera(6)
    photo = Photo(encoded(camera.shoot(np.full((HEIGHT, WIDTH, 3), 245, np.uint8))), "photo")
    document = written(PROSE * 20, photo, vertical=vertical)
    ink = camera.on_sheet(document.ink(0).points, document.paper)
    assert not document.paper.guided
    assert 30 < ink.real.min() < 170 and WIDTH - 170 < ink.real.max() < WIDTH - 30
    assert 30 < ink.imag.min() < 170 and HEIGHT - 170 < ink.imag.max() < HEIGHT - 30


def test_a_sideways_photo_stands_upright_and_leaves_its_metadata_behind():
    exif = Image.Exif()
    exif.update({0x112: 6, 0x10F: "Secret camera"})
    photo = Photo(encoded(ruled(), exif=exif), "photo")
    document = written(PROSE, photo, vertical=True)
    assert document.paper.guided and document.paper.width > document.paper.height
    first, second = (line.path for line in document.paper.lines[:2])
    assert first[0].real > second[0].real and first[-1].imag > first[0].imag
    pdf = saved(document, "pdf")
    assert b"Secret camera" not in pdf and pdf_text(pdf)[0].split() == lines(document)
    assert np.median(picture(document, dpi=50)) == 245


def test_writing_that_is_too_large_for_a_row_takes_two():
    photo = Photo(encoded(ruled()), "photo")
    assert [len(photo.paper(WritingOptions(size=size)).lines) for size in (6, 14)] == [ROWS, ROWS // 2]


@pytest.mark.parametrize("shape", [(50, 50), (210, 4000)])
def test_a_picture_that_is_no_sheet_is_refused(shape):
    with pytest.raises(InputError, match="too small or narrow"):
        Photo(encoded(np.full(shape, 255, np.uint8)), "photo")
