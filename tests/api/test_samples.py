import io
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image, ImageDraw

from foundry.intake.storage import from_png
from tests.api.kit import User, named, sample

CROSS = [[[0.2, 0.5, 0.4], [0.8, 0.5, 0.7]], [[0.5, 0.1], [0.5, 0.9]]]


def chosen(user, char):
    return [entry["id"] for entry in user.samples(char) if entry["chosen"]]


def test_the_later_sample_is_chosen_unless_it_is_doubtful(user):
    user.upload(named("永", 1), named("永", 2), named("永", 3, "crossed_out"))
    doubtful, later, earlier = (entry["id"] for entry in user.samples("永"))
    assert chosen(user, "永") == [later]

    assert user.ask("PATCH", f"/samples/{doubtful}", json={"confirmed": True}).json()["chosen"]
    user.ask("PATCH", f"/samples/{doubtful}", json={"confirmed": False})
    assert chosen(user, "永") == [later]
    user.ask("PATCH", f"/samples/{earlier}", json={"chosen": True})
    assert chosen(user, "永") == [earlier]
    assert user.ask("DELETE", f"/samples/{earlier}").status_code == 204
    assert chosen(user, "永") == [later]
    assert user.ask("GET", f"/samples/{earlier}").status_code == 404


def test_the_same_ink_twice_is_one_sample(user):
    user.upload(named("永"), named("永"))
    before = user.samples()
    user.upload(named("永"))
    assert len(before) == 1 and user.samples() == before


def test_pictures_come_back_exactly_and_only_to_their_owner(client, user):
    user.upload(named("永"), named("和"))
    pictures = user.pictures()
    for entry in user.samples():
        png = b64decode(pictures[entry["id"]])
        assert np.array_equal(from_png(entry["char"], png).ink, sample(entry["char"]).ink)
        assert user.ask("GET", f"/samples/{entry['id']}/picture.png").content == png
    assert User(client).ask("POST", "/pictures", json={"ids": list(pictures)}).json() == {"pictures": {}}


@pytest.mark.parametrize("code", ["U+5341", "u%2B5341", "十"])
def test_pen_strokes_make_a_sample(user, code):
    answer = user.ask("POST", f"/characters/{code}/samples", json={"strokes": CROSS})
    assert answer.status_code == 201
    assert answer.json().items() >= {"char": "十", "source": "pen", "chosen": True}.items()
    ink = from_png("十", user.ask("GET", f"{answer.headers['Location']}/picture.png").content).ink
    assert ink[128, 128] == 255 and ink[80, 80] == 0


def test_a_photo_of_one_character_keeps_no_exif(user):
    photo, exif, file = Image.new("RGB", (300, 300), "white"), Image.Exif(), io.BytesIO()
    for line in ((40, 150, 260, 145), (150, 30, 150, 270)):
        ImageDraw.Draw(photo).line(line, "black", 12)
    exif[0x010E] = "My home street"
    photo.save(file, "JPEG", exif=exif)
    answer = user.ask("POST", "/characters/U+5341/samples", files={"file": ("IMG_1.jpg", file.getvalue())})
    stored = user.ask("GET", f"{answer.headers['Location']}/picture.png").content
    assert answer.json()["source"] == "picture"
    assert b"My home" in file.getvalue() and b"My home" not in stored
    assert not Image.open(io.BytesIO(stored)).getexif()


@pytest.mark.parametrize(
    ("code", "body", "problem"),
    [
        ("U+D800", {"json": {"strokes": CROSS}}, "bad_character"),
        ("U+FFFFFF", {"json": {"strokes": CROSS}}, "bad_character"),
        ("ab", {"json": {"strokes": CROSS}}, "bad_character"),
        ("U+5341", {"json": {"strokes": []}}, "invalid_request"),
        ("U+5341", {"json": {"strokes": [[[120, 300]]]}}, "invalid_request"),
        ("U+5341", {"files": {"file": ("a.png", b"")}}, "empty_file"),
        ("U+5341", {}, "no_files"),
    ],
)
def test_a_bad_sample_is_refused(user, code, body, problem):
    answer = user.ask("POST", f"/characters/{code}/samples", **body)
    assert (answer.status_code, answer.json()["code"]) == (422, problem)
    assert user.samples() == []
