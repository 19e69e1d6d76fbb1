"""`handfont serve` as a real process, with its embedded worker."""

import os
import signal
import sys

import psutil
import pytest

from store.files import Files
from tests.api.kit import IMPATIENT, Midway, Standin, User, await_ready, handfont, is_running, serve, until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    standin = Standin(tmp_path_factory.mktemp("standin"))
    folder = standin.folder / "data"
    folder.mkdir()
    for decoy in ("app", "worker", "store", "models", "pickle"):  # in the folder that it runs from
        (folder / f"{decoy}.py").write_text("raise SystemExit('a decoy was imported')")
    server = serve(folder, standin.environment | IMPATIENT)
    server.standin, server.folder = standin, folder
    yield server
    server.kill()


def midway(server, name):
    return Midway(server.client, Files(server.folder / "files"), server.standin, name)


def test_the_server_is_killed_in_the_middle_of_a_job(server):
    job = midway(server, "family")
    family = psutil.Process(server.process.pid).children(recursive=True)
    assert len(family) >= 3  # a reader, the build and the build's own child
    server.kill()
    until(lambda: not any(is_running(process.pid) for process in family), "every child to end")
    server.start()
    await_ready(server)
    assert job.finish()["attempts"] >= 2
    until(lambda: not any(server.folder.glob("scratch/*")), "the scratch folders to go")


def test_sigterm_hands_the_job_back(server):
    job = midway(server, "stopped")
    assert server.stop() == 0
    assert not is_running(job.child) and "job handed back" in server.output()
    server.start()
    await_ready(server)
    job.finish()
    assert "Traceback" not in server.output() and job.user.token not in server.output()


def test_a_build_dies_when_its_server_freezes(server):
    job = midway(server, "frozen")
    os.kill(server.process.pid, signal.SIGSTOP)
    until(lambda: not is_running(job.child), "the build to die with its lease")
    os.kill(server.process.pid, signal.SIGCONT)
    job.finish()


@pytest.mark.skipif(sys.platform != "linux", reason="lists a process's libraries")
def test_the_web_process_never_loads_torch(server):
    user = User(server.client)
    user.font(user.fill().start())
    for path in ("", "/export.zip", "/v1/service", "/v1/template.pdf"):
        user.ask("GET", path).raise_for_status()
    libraries = [entry.path for entry in psutil.Process(server.process.pid).memory_maps()]
    assert any("numpy" in path for path in libraries) and not any("torch" in path for path in libraries)


def test_a_port_in_use_is_one_sentence(server, tmp_path):
    second = handfont(
        "serve", "--port", server.client.base_url.port, folder=tmp_path / "data", environment={}
    )
    assert second.process.wait() == 1
    assert "--port" in second.output() and "Traceback" not in second.output()
