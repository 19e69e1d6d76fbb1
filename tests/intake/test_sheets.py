"""Sheets as cameras and scanners show them."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from foundry.intake.reading import read_file
from foundry.intake.sheets import geometry
from foundry.intake.sheets.diagnosis import why_no_sheet
from foundry.intake.sheets.warp import Warp
from foundry.reference import bundled
from tests.intake.paper import filled, ink, misread, photographed, same_ink, saved

pytestmark = pytest.mark.usefixtures("without_free_pages")
FULL = bundled().by_frequency()[300:390]


def read(picture, name="IMG_1.jpg"):
    return read_file(name, saved(picture, quality=85))


@pytest.fixture(scope="module")
def full():
    return filled(FULL)


def test_a_version_1_sheet_stays_readable():
    """The file stands for paper that people have filled in. Never make it again."""
    (reading,) = read_file("sheet.png", (Path(__file__).parent / "data" / "version-1.png").read_bytes())
    assert (reading.page, reading.pages, reading.problem) == (2, 2, None)
    asked = "".join(map(chr, range(0x4E00, 0x4E00 + 83)))
    assert reading.empty == "𠮷" + asked[1:] + "A"
    assert [sample.char for sample in reading.samples] == ["永", "。", asked[0], "𪚥"]
    assert misread([reading], "永。𪚥") == ""


def thumb(page):
    return cv2.circle(page.copy(), page.shape[::-1], 8 * 34, 150, cv2.FILLED)


def folded(page):
    x, y = np.meshgrid(*(np.arange(side, dtype="f") for side in page.shape[::-1]))
    ridge = 1 - np.abs(2 * y / len(page) - 1)
    crease = 1 - 0.3 * np.exp(-(((y - len(page) / 2) / 3) ** 2))
    return (cv2.remap(page, x + 30 * ridge, y + 35 * ridge, 1, borderValue=255) * crease).astype(np.uint8)


def creased(page):
    x, y = np.meshgrid(*(np.arange(side, dtype="f") for side in page.shape[::-1]))
    lines = (x - 0.545 * page.shape[1] - 0.03 * y, y - 0.5 * len(page) - 0.02 * x - 6 * np.sin(x / 200))
    return (page * np.prod([1 - 0.35 * np.exp(-((line / 2.5) ** 2)) for line in lines], axis=0)).astype(
        np.uint8
    )


CONDITIONS = {
    "shadow": lambda page: photographed(page, shadow=0.55, seed=1),
    "curled, with a thumb": lambda page: photographed(thumb(page), curl=0.04, seed=2),
    "folded": lambda page: photographed(folded(page), seed=3),
    "folded through the boxes, askew": lambda page: photographed(creased(page), seed=6),
    "mirrored and turned": lambda page: np.rot90(photographed(page, seed=4)[:, ::-1]),
    "chat app": lambda page: cv2.resize(
        photographed(page, seed=5), (1280, 1707), interpolation=cv2.INTER_AREA
    ),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_hard_photos(full, condition):
    assert misread(read(CONDITIONS[condition](full)), FULL) == ""


def test_black_guides_stay_out_of_large_writing_in_a_two_tone_scan():
    page = filled(FULL, "letter", scale=11.8, size=1.25, toner=5)
    two_tone = np.where(cv2.GaussianBlur(page, (0, 0), 0.7) > 180, 255, 0).astype(np.uint8)
    assert misread(read_file("scan.png", saved(two_tone, "PNG")), FULL, size=1.25) == ""


def test_a_scanner_apps_contrast_does_not_make_the_pen_bold(photo):
    flat = photo / cv2.GaussianBlur(cv2.dilate(photo, np.ones((25, 25))), (0, 0), 15).clip(1)
    plain, enhanced = (
        sum((sample.ink >= 128).sum() for sample in read(picture)[0].samples)
        for picture in (photo, np.uint8(255 * ((flat - 0.5) / 0.4).clip(0, 1)))
    )
    assert enhanced == pytest.approx(plain, rel=0.1)  # this harsh a curve adds 22% to the ink


def streaked(scan, offset, width=0.6):
    """The print with a white band every 6.3 mm. The writing, which lies in one row, is kept."""
    millimetres = np.arange(len(scan)) / 8
    bands = ((millimetres + offset) % 6.3 < width) & ((millimetres < 45) | (millimetres > 90))
    return np.where(bands[:, None], 255, scan)


@pytest.mark.parametrize("offset", [0, 1.7, 3.1, 4.9])
def test_a_sheet_from_a_clogged_printer(scan, few, offset):
    assert misread(read(photographed(streaked(scan, offset))), few) == ""


def test_streaks_past_reading_are_not_called_blur(scan):
    assert read(photographed(streaked(scan, 1, width=1.6)))[0].problem.code == "streaked"


def test_the_table_beside_another_paper_is_not_taken_for_strips():
    picture = np.full((2000, 1500), 200, np.uint8)
    picture[400:1350, :70] = picture[400:1350, -70:] = 60
    assert why_no_sheet(cv2.GaussianBlur(picture, (0, 0), 3)) is None


def test_pencil_on_dark_print(few):
    assert misread(read(photographed(filled(few, pen=150, toner=6))), few) == ""


def test_two_sheets_in_one_picture(few, scan):
    other = filled(FULL + "泓渊", "letter", page=1)
    both = np.hstack(
        [cv2.copyMakeBorder(other, 0, len(scan) - len(other), 0, 0, 0, value=90)[::-1, ::-1], scan]
    )
    readings = read(both)
    assert [reading.page for reading in readings] == [1, 2]
    assert misread(readings, few + "泓渊") == ""


def test_the_edge_of_another_sheet_is_no_problem(few, scan):
    (reading,) = read(np.vstack([scan, scan[:500]]))
    assert misread([reading], few) == ""


def test_a_page_named_like_a_character_is_a_page(few, photo):
    assert misread(read(photo, "1.jpg"), few) == ""
    assert read(cv2.GaussianBlur(photo, (0, 0), 9), "1.jpg")[0].problem.code == "too_blurred"


def test_empty_dusty_blurred_and_blacked_out_cells(few):
    dust = cv2.circle(np.zeros_like(ink("永")), (90, 150), 3, 255, cv2.FILLED)
    blot = cv2.circle(np.zeros_like(dust), (128, 128), 75, 255, cv2.FILLED)
    stop = cv2.circle(np.zeros_like(dust), (80, 190), 5, 255, cv2.FILLED)
    instead = {"和": None, "九": dust, "年": cv2.GaussianBlur(ink("年"), (0, 0), 5), "岁": blot, ".": stop}
    (reading,) = read(photographed(filled(few + ".", instead=instead)))
    samples = {sample.char: sample for sample in reading.samples}
    assert reading.empty == "和九"
    assert {char: s.doubt for char, s in samples.items() if s.doubt} == {"年": "blurred"}
    assert same_ink(samples["岁"].ink, blot)
    assert np.argwhere(samples["."].ink >= 128).mean(axis=0) == pytest.approx((190, 80), abs=2)


def test_a_line_through_two_boxes_is_shared_between_them(scan):
    (reading,) = read(cv2.line(scan.copy(), (8 * 14, 8 * 54), (8 * 44, 8 * 54), 30, 4))
    assert reading.empty == ""
    assert all((sample.ink[124:132, 64:192] >= 128).any(axis=0).all() for sample in reading.samples[:2])


def test_cells_at_the_pictures_edge_are_cut_off(full):
    (reading,) = read(full[:, : 8 * 191])
    cut = {sample.char for sample in reading.samples if sample.doubt == "cut_off"}
    assert cut == set(FULL[9::10])
    assert set(misread([reading], FULL)) == cut


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("too_blurred", lambda photo: cv2.GaussianBlur(photo, (0, 0), 2.6)),
        ("too_blurred", lambda photo: cv2.GaussianBlur(photo, (0, 0), 12)),
        ("too_small", lambda photo: cv2.resize(photo, (600, 800), interpolation=cv2.INTER_AREA)),
        ("too_small", lambda photo: cv2.resize(photo, (240, 320), interpolation=cv2.INTER_AREA)),
        ("partial_sheet", lambda photo: photo[:1700]),
        ("no_handwriting", lambda photo: photo[1100:2100, 500:1500]),
        ("no_handwriting", lambda photo: np.random.default_rng(0).integers(0, 255, (900, 700), np.uint8)),
    ],
)
def test_what_cannot_be_used_is_named(photo, code, change):
    (reading,) = read(change(photo))
    assert (reading.problem.code, reading.samples) == (code, ())
    assert reading.problem.message.startswith("IMG_1.jpg ")


def test_a_blank_sheet(few):
    (reading,) = read(photographed(filled(few, toner=6, instead=dict.fromkeys(few)), shadow=0.5))
    assert (reading.problem.code, reading.page, reading.empty) == ("blank_sheet", 1, few)


@pytest.mark.parametrize("seed", range(5))
def test_a_warp_follows_bent_paper_between_its_points(seed):
    rng = np.random.default_rng(seed)
    view = np.diag([10.0, 10, 1]) + rng.normal(0, 1, (3, 3)) * [[1, 1, 100], [1, 1, 100], [3e-4, 3e-4, 0]]
    bend = rng.uniform(-4, 4, 2)

    def camera(points):
        return cv2.perspectiveTransform((points + bend * np.sin(points[:, ::-1] / 60))[None], view)[0]

    between = rng.uniform(geometry.GRID[:2], geometry.GRID[2:], (200, 2))
    warp = Warp.through(geometry.anchors(), camera(geometry.anchors()))
    assert np.abs(warp(between) - camera(between)).max() < 2  # pixels, at 10 to a millimetre
