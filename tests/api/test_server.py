"""`handfont serve` as a real process, with its embedded worker."""

import os
import signal
import socket
import sys
from urllib.parse import quote

import psutil
import pypdfium2
import pytest

from app.protocol import HEAD_KILOBYTES
from foundry.reference import GB2312
from store.files import Files
from tests.api.kit import (
    IMPATIENT,
    PATIENCE,
    Midway,
    Standin,
    User,
    await_ready,
    handfont,
    is_running,
    serve,
    until,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    standin = Standin(tmp_path_factory.mktemp("standin"))
    folder = standin.folder / "data"
    folder.mkdir()
    for decoy in ("app", "worker", "store", "models", "pickle"):  # in the folder that it runs from
        (folder / f"{decoy}.py").write_text("raise SystemExit('a decoy was imported')")
    server = serve(folder, standin.environment | IMPATIENT)
    server.standin, server.folder = standin, folder
    yield server
    server.kill()


@pytest.fixture
def server(shared_server):
    """A test that fails may leave it frozen or dead, with a job held."""
    yield shared_server
    shared_server.standin.reset()
    shared_server.revive()
    await_ready(shared_server)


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
    assert not any(server.folder.glob("handfont.db-*"))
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


def answer_to(server, request):
    with socket.create_connection(("127.0.0.1", server.client.base_url.port), PATIENCE) as connection:
        connection.sendall(request.encode())
        return b"".join(iter(lambda: connection.recv(2**16), b""))


def test_an_address_takes_a_long_list_but_a_head_has_a_bound(server):
    query = quote(GB2312[:3] * 3400)
    answer = answer_to(server, f"GET /v1/template.pdf?characters={query} HTTP/1.0\r\nHost: localhost\r\n\r\n")
    assert len(query) > 90_000 and len(pypdfium2.PdfDocument(answer.partition(b"\r\n\r\n")[2])) == 1
    endless = "GET / HTTP/1.1\r\nX: ".ljust(HEAD_KILOBYTES * 1024 + 1, "x")
    assert b"head_too_large" in answer_to(server, endless)


def test_a_port_in_use_is_one_sentence(server, tmp_path):
    second = handfont(
        "serve", "--port", server.client.base_url.port, folder=tmp_path / "data", environment={}
    )
    assert second.process.wait() == 1
    assert "--port" in second.output() and "Traceback" not in second.output()
