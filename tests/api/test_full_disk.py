"""The data folder on a file system that really fills up."""

import subprocess
import sys
from contextlib import suppress

import pytest

from store.files import Files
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


def test_a_full_disk_fails_the_job_and_loses_nothing(small_disk, tmp_path):
    standin = Standin(tmp_path)
    server = serve(small_disk, standin.environment)
    try:
        job = Midway(server.client, Files(small_disk / "files"), standin, "full")
        with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))
        standin.release("full")
        assert job.user.wait(job.job, state="failed")["error"]["code"] == "disk_full"

        (small_disk / "filler").unlink()
        assert job.user.pictures() == job.pictures
        job.user.upload(named("永"))
        assert len(job.user.font(job.user.start("full")).getBestCmap()) == len(CHARACTERS) + 1
    finally:
        server.kill()
