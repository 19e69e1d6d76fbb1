import sqlite3
from contextlib import closing
from pathlib import Path

from foundry.core.options import Options
from foundry.intake.storage import from_png
from store import hands, jobs, samples
from store.settings import Settings
from store.store import open_store

HAND, JOB = "f5ce75b92f994f7bb6a804049ca71a2d", "c5370884b0df47d98d431910e0b9bd82"
FONT = f"files/hands/{HAND}/jobs/{JOB}/305a8f3560b14d149a053b4f26f29dcb/font.ttf"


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
