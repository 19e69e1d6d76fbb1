"""The data folder on a file system that really fills up."""

import os
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from store import additions, hands, reserve, samples
from store.files import Files
from store.incoming import NewPage, NewSample
from store.settings import Settings
from store.store import OUTAGES, open_store
from tests.api.kit import CHARACTERS, Midway, Standin, named, serve


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", disk]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small file system")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def test_a_hand_larger_than_the_reserve_is_erased_from_a_full_disk(small_disk):
    store = open_store(Settings(data=small_disk))
    with closing(store.database):
        (large, _), (kept, token) = hands.create(store, "Large"), hands.create(store, "Kept")
        pictures = [NewSample("永", "pen", None, str(number), os.urandom(5000)) for number in range(800)]
        additions.add(store, large.id, [NewPage(pictures)])
        store.database.scrub()
        reserve.keep(store)
        fill(small_disk)
        with pytest.raises(OUTAGES, match="full"):
            hands.create(store, "No room")

        hands.erase(store, large.id)
        assert samples.of_hand(store, large.id) == [] and hands.find(store, kept.id, token)
        additions.add(store, kept.id, [NewPage(pictures[:50])])


def test_a_full_disk_fails_the_job_and_loses_nothing(small_disk, tmp_path):
    standin = Standin(tmp_path)
    server = serve(small_disk, standin.environment)
    try:
        job = Midway(server.client, Files(small_disk / "files"), standin, "full")
        fill(small_disk)
        standin.release("full")
        assert job.user.wait(job.job, state="failed")["error"]["code"] == "disk_full"

        (small_disk / "filler").unlink()
        assert job.user.pictures() == job.pictures
        job.user.upload(named("永"))
        assert len(job.user.font(job.user.start("full")).getBestCmap()) == len(CHARACTERS) + 1
    finally:
        server.kill()
