"""Choosing among samples, storing them, and drawing them on a screen."""

import argparse
import io
import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from app.commands import extract
from foundry.core.errors import InputError
from foundry.core.sample import Sample
from foundry.intake.hairs import without_hairs
from foundry.intake.inputs import by_character, read_paths, usable_samples
from foundry.intake.outputs import write_samples
from foundry.intake.pen import draw_strokes
from foundry.intake.reading import Reading, read_character, read_file
from foundry.intake.sheets.editions import default_characters
from foundry.intake.storage import from_png, to_png
from foundry.intake.summary import report
from tests.intake.paper import filled, ink, same_ink, saved, strokes

pytestmark = pytest.mark.usefixtures("without_free_pages")


def sample(char, seed, doubt=None, source="sheet"):
    return Sample(char, np.random.default_rng(seed).integers(0, 256, (256, 256), np.uint8), source, doubt)


def facts(hand):
    return {char: [(s.digest, s.doubt) for s in samples] for char, samples in hand.items()}


def test_a_page_sent_twice(tmp_path):
    smudged = ink("九").astype(float)
    for _ in range(40):
        smudged = sum(np.roll(smudged, step, axis) for step in (-1, 1) for axis in (0, 1)) / 4
    again = {"永": ink("国"), "和": None, "九": smudged.astype(np.uint8)}
    (tmp_path / "IMG_9.jpg").write_bytes(saved(filled("永和九")))
    (tmp_path / "IMG_10.jpg").write_bytes(saved(filled("永和九", instead=again)))
    readings = read_paths([tmp_path], threads=2)
    hand = by_character(readings)
    assert same_ink(hand["永"][0].ink, ink("国"))
    assert same_ink(hand["永"][1].ink, ink("永"))
    assert len(hand["和"]) == 1
    assert hand["九"][0].doubt is None
    assert report(readings)[1].endswith(
        "IMG_10.jpg: page 1 of your list, 2 cells read; empty: 和; blurred: 九"
    )


def test_a_doubtful_sample_stays_out_until_it_is_accepted():
    readings = [Reading("a.jpg", 1, (sample("永", 0, "crossed_out"), sample("和", 1)), pages=3)]
    assert [s.char for s in usable_samples(readings)] == ["和"]
    assert [s.char for s in usable_samples(readings, accept="永")] == ["永", "和"]
    assert "Not read, of 3 pages: 2, 3." in report(readings)
    assert report(readings)[-1].endswith("--accept`: 永")
    assert "--accept" not in report(readings, accept="永")[-1]


@pytest.mark.parametrize(
    ("first", "second", "later_wins"),
    [(None, None, True), ("blurred", None, True), (None, "cut_off", False), ("blurred", "cut_off", True)],
)
def test_a_later_sample_wins_unless_it_alone_is_doubtful(first, second, later_wins):
    earlier, later = sample("永", 0, first), sample("永", 1, second)
    chosen = by_character([Reading("", samples=(earlier, later))])["永"][0]
    assert chosen is (later if later_wins else earlier)


def test_written_samples_read_back_exactly_from_a_folder_and_a_zip(tmp_path):
    hand = {
        "永": [*(sample("永", seed) for seed in range(11)), sample("永", 11, "cut_off")],
        "1": [sample("1", 12, source="pen"), sample("1", 13, source="picture")],
        "𠮷": [sample("𠮷", 14, "another_character")],
    }
    write_samples(tmp_path / "hand", hand)
    (tmp_path / "hand" / "hand.json").write_text("{}")
    shutil.make_archive(str(tmp_path / "hand"), "zip", tmp_path / "hand")
    for inputs in (["hand"], ["hand.zip"], ["hand", "hand.zip"]):
        assert facts(by_character(read_paths(tmp_path / name for name in inputs))) == facts(hand)


def test_storage_is_lossless_and_keeps_no_metadata():
    exif = Image.Exif()
    exif[0x010F] = "CameraMaker"
    stored = to_png(read := read_character("永", saved(255 - ink("永"), exif=exif)))
    assert from_png("永", stored, "picture").digest == read.digest
    assert list(Image.open(io.BytesIO(stored)).info) == ["handfont"]
    with pytest.raises(InputError):
        from_png("永", stored[:200], "picture")


def test_extract_names_bad_files_keeps_good_ones_and_overwrites_no_original(tmp_path, capsys):
    (tmp_path / "U+6C38.png").write_bytes(original := saved(255 - ink("永"), "PNG"))
    inputs = [tmp_path / "U+6C38.png", tmp_path / "no\x1b.jpg"]
    for _ in range(2):
        assert extract.run(argparse.Namespace(text=None, inputs=inputs, output=tmp_path / "out")) == 0
    assert "no?.jpg does not exist" in capsys.readouterr().out
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["U+6C38.png"]
    with pytest.raises(InputError, match="of your own"):
        extract.run(argparse.Namespace(text=None, inputs=inputs, output=tmp_path))
    assert (tmp_path / "U+6C38.png").read_bytes() == original
    with pytest.raises(InputError, match="No samples"):
        extract.run(argparse.Namespace(text=None, inputs=inputs[1:], output=tmp_path / "out"))


def test_pen_strokes_give_the_ink_of_a_pen():
    drawn = draw_strokes("永", [line.tolist() for line in strokes("永")])
    assert drawn.source == "pen"
    assert same_ink(drawn.ink, ink("永"))


def test_a_clean_picture_keeps_its_weight_and_edge(few):
    for char in few:
        read, written = (
            read_character(char, saved(255 - ink(char)[16:-16, 16:-16], "PNG")).ink >= 128,
            ink(char) >= 128,
        )
        assert (read ^ written).sum() < 0.02 * written.sum()


def test_hairs_come_off_a_letter_but_not_a_commas_tail():
    letter = ink("O")
    hairy = cv2.ellipse(letter.copy(), (128, 128), (14, 28), 0, 0, 360, 255, 2)
    assert not same_ink(hairy, letter)
    assert same_ink(without_hairs(hairy), letter)
    comma = cv2.line(
        cv2.circle(np.zeros_like(letter), (128, 128), 8, 255, -1), (133, 130), (122, 155), 255, 2
    )
    assert all(without_hairs(own) is own for own in (letter, comma))


def test_pressure_sets_the_width_and_a_tap_is_a_dot():
    line = draw_strokes("一", [[(x, 0.5, x) for x in np.linspace(0.05, 1, 20)]]).ink >= 128
    assert 3 <= line[:, 50].sum() < line[:, 128].sum() < line[:, 210].sum() <= 13
    assert (draw_strokes(".", [[(0.5, 0.5, None)]]).ink >= 128).sum() == pytest.approx(50, abs=8)


@pytest.mark.parametrize(
    ("char", "lines", "code"),
    [
        ("永", [[]], "no_strokes"),
        ("永", [[(0.5, float("nan"))]], "bad_strokes"),
        ("永", [[(120, 80)]], "bad_strokes"),
        ("永", [[(0.5,)]], "bad_strokes"),
        ("永", [[(0.5, 0.5)] * 20_001], "too_many_points"),
        ("永和", [[(0.5, 0.5)]], "bad_character"),
    ],
)
def test_bad_strokes_are_refused(char, lines, code):
    with pytest.raises(InputError) as error:
        draw_strokes(char, lines)
    assert error.value.code == code


@pytest.mark.parametrize(
    "fields", [{"char": "\0"}, {"char": "永\0"}, {"others": "\0"}, {"others": 7}, {"score": "1"}]
)
def test_a_note_that_names_no_character_is_ignored(fields):
    info = PngInfo()
    info.add_text("handfont", json.dumps({"char": "永", "source": "pen", "doubt": None} | fields))
    data = saved(255 - ink("永"), "PNG", pnginfo=info)
    assert read_file("picture.png", data)[0].problem is not None
    assert [(s.char, s.source) for s in read_file("永.png", data)[0].samples] == [("永", "picture")]


def test_a_sheet_of_ones_own_list_is_not_page_one_of_ours(scan):
    ours = filled(None, instead=dict.fromkeys(default_characters()[1:]))
    readings = [read_file("a.png", saved(page, "PNG"))[0] for page in (scan, ours)]
    assert [reading.own_list for reading in readings] == [True, False]
    assert [line.split(",")[0] for line in report(readings)[:2]] == [
        "a.png: page 1 of your list",
        "a.png: page 1",
    ]
