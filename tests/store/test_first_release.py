import sqlite3
from contextlib import closing
from pathlib import Path

from foundry.options import Options
from foundry.sheets.storage import from_png
from store import hands, jobs, samples
from store.settings import Settings
from store.store import open_store

HAND, JOB = "172f6d35bf0f4468b3e3a07049309c23", "d53b376c547d48aab68d897ec604b49d"
FONT = f"files/hands/{HAND}/jobs/{JOB}/c90557a8ae644c679715aeed7d986338/font.ttf"


def test_a_data_folder_of_the_first_release_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "handfont.db")) as connection:
        connection.executescript(Path(__file__).with_name("first_release.sql").read_text(encoding="utf-8"))
    (tmp_path / FONT).parent.mkdir(parents=True)
    (tmp_path / FONT).write_bytes(b"font")
    store = open_store(Settings(data=tmp_path))

    assert hands.find(store, HAND, "not-a-secret").name == "第一版"
    ((row, png),) = samples.pictures(store, HAND, [samples.chosen(samples.of_hand(store, HAND))["一"].id])
    assert from_png(row.char, png, row.source).ink[128, 60:196].min() == 255
    job = jobs.watch(store, {JOB})[JOB].job
    assert jobs.result(store, job, "font.ttf") == b"font" and Options(**job.options).variants == 2
