import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from app.cli import main
from store import hands, jobs, leases
from store.files import attempt_folder, cache_folder
from store.settings import Settings
from store.store import open_store
from tests.release.kit import ANSWERS, unpack_data
from tests.store.checks import queue_job


def run(*words):
    return main(list(map(str, words)))


def names_in(data):
    with closing(sqlite3.connect(data / "handfont.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return sorted(name for (name,) in database.execute("SELECT name FROM hands"))


@pytest.fixture
def backup(store, tmp_path_factory):
    """Made while the store is open, with its rows still in the log."""
    lease = leases.claim(store, queue_job(store).id)
    store.files.put(f"{attempt_folder(lease.hand_id, lease.job_id, lease.token)}/font.ttf", b"font")
    for number, name in ((0, "stage.npz"), (0, "stage.npz#1"), (7, "abandoned.npz")):
        path = store.settings.data / "files" / cache_folder(lease.hand_id, number) / name
        path.parent.mkdir(exist_ok=True)
        path.touch()
    leases.succeed(store, lease, 4)
    (store.settings.data / "operator.key").write_text("key")
    path = tmp_path_factory.mktemp("backups") / "备份.zip"
    assert run("backup", path, "--data", store.settings.data) == 0
    return path


def test_a_backup_restores_to_a_new_folder(backup, store):
    data = backup.with_name("new")
    assert run("restore", backup, "--data", data) == 0
    restored = open_store(Settings(data=data))
    (hand,) = [path.name for path in (data / "files/hands").iterdir()]
    assert jobs.result(restored, jobs.of_hand(restored, hand)[0].job, "font.ttf") == b"font"
    assert [path.name for path in data.rglob("*.npz*")] == ["stage.npz"]
    assert (data / "operator.key").read_text() == "key"
    assert run("backup", backup, "--data", store.settings.data) == 0
    assert sorted(path.name for path in backup.parent.iterdir()) == ["new", backup.name]


def test_replacing_is_asked_for_and_drops_the_log_of_a_killed_server(backup, store, capsys):
    hands.create(store, "Later")
    killed = shutil.copytree(store.settings.data, backup.with_name("killed"))
    assert run("restore", backup, "--data", killed) and "--replace" in capsys.readouterr().err
    assert (killed / "handfont.db-wal").stat().st_size
    assert run("restore", backup, "--data", killed, "--replace") == 0
    assert names_in(killed) == ["Test"]

    (killed / "handfont.db").write_bytes(b"damaged" * 1000)
    assert run("restore", backup, "--data", killed, "--replace") == 0
    assert names_in(killed) == ["Test"]


def test_a_folder_in_use_is_not_replaced(backup, store, capsys):
    hands.create(store, "Later")
    assert run("restore", backup, "--data", store.settings.data, "--replace")
    assert "stop it first" in capsys.readouterr().err and names_in(store.settings.data) == ["Later", "Test"]


def test_a_restore_that_cannot_finish_leaves_the_old_data(backup, store, monkeypatch):
    hands.create(store, "Later")
    store.database.close()
    data, rename = store.settings.data, Path.rename

    def refuse_files(source, target):
        if source == data / "files":
            raise PermissionError(13, "It is in use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", refuse_files)
    assert run("restore", backup, "--data", data, "--replace")
    assert names_in(data) == ["Later", "Test"]


@pytest.mark.parametrize("damage", ["cut", "flipped", "newer", "missing"])
def test_a_bad_backup_changes_nothing(backup, store, damage, capsys):
    hands.create(store, "Later")
    store.database.close()
    whole, data = backup.read_bytes(), store.settings.data
    backup.unlink()
    if damage == "newer":
        copy = shutil.copy(data / "handfont.db", backup.with_name("copy"))
        with closing(sqlite3.connect(copy)) as database, database:
            database.execute("UPDATE alembic_version SET version_num = '9999'")
        with zipfile.ZipFile(backup, "w") as archive:
            archive.write(copy, "handfont.db")
    elif damage != "missing":
        backup.write_bytes(whole[:-30] if damage == "cut" else whole[:500] + bytes(40) + whole[540:])
    assert run("restore", backup, "--data", data, "--replace")
    assert backup.name in capsys.readouterr().err and names_in(data) == ["Later", "Test"]


def test_a_backup_overwrites_only_a_backup_and_needs_data(store, tmp_path, capsys, monkeypatch):
    assert run("backup", tmp_path / "handfont.db", "--data", tmp_path) and names_in(tmp_path) == []
    assert run("backup", tmp_path / "b.zip", "--data", tmp_path / "typo") and not (tmp_path / "typo").exists()
    monkeypatch.setenv("HANDFONT_STORAGE_URL", str(tmp_path / "elsewhere"))
    assert run("backup", tmp_path / "b.zip", "--data", tmp_path) and not (tmp_path / "b.zip").exists()
    assert len(capsys.readouterr().err.splitlines()) == 3


def test_a_backup_before_an_upgrade_leaves_the_earlier_release_its_database(tmp_path):
    old = unpack_data(tmp_path / "old")
    assert (
        run("backup", tmp_path / "b.zip", "--data", old)
        == run("restore", tmp_path / "b.zip", "--data", tmp_path / "new")
        == 0
    )
    for data in (old, tmp_path / "new"):
        with closing(sqlite3.connect(data / "handfont.db")) as database:
            assert database.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
        assert names_in(data) == [ANSWERS["hand"]["name"]] and len(list(data.rglob("font.ttf"))) == 1
