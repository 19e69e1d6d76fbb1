"""install/, with stand-ins for pip and the server. .ci/prove-wheel runs the real install."""

import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")


@pytest.fixture
def start(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "install")
    return importlib.import_module("start")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("computer", "why"),
    [
        (("3.11", "win-amd64", "AMD64", ""), None),
        (("3.14", "macosx-10.15-universal2", "arm64", "14.0"), None),
        (("3.12", "linux-x86_64", "x86_64", ""), None),
        (("3.15", "win-amd64", "AMD64", ""), "python"),
        (("3.9", "linux-x86_64", "x86_64", ""), "python"),
        (("3.13", "win-arm64", "ARM64", ""), "windows"),
        (("3.13", "win32", "AMD64", ""), "windows"),
        (("3.13", "macosx-10.13-universal2", "x86_64", "15.1"), "mac"),
        (("3.13", "macosx-10.13-universal2", "arm64", "13.6"), "mac"),
    ],
)
def test_a_computer_without_torch_is_told_why(start, computer, why):
    assert start.unsupported(*computer) == why


def test_it_installs_again_only_after_a_failure_or_a_change(start, tmp_path, monkeypatch):
    source, environment, log = tmp_path / "源 码", tmp_path / "env", tmp_path / "log"
    script(source / "app" / "cli.py", "first")
    monkeypatch.setattr(start, "SOURCE", source)
    monkeypatch.setattr(start.tracer, "provide", lambda *_: True)
    pip = f'case "$*" in *"pip install"*) echo "$*" >>"{log}"; exit %d;; esac'
    script(environment / "bin" / "python", pip % 1)
    with pytest.raises(start.Stop, match="pip"):
        start.install(environment)
    script(environment / "bin" / "python", pip % 0)
    for content in ("first", "first", "second"):
        script(source / "app" / "cli.py", content)
        start.install(environment)
    assert log.read_text().splitlines() == ["-m pip install --constraint constraints.txt ."] * 3


def test_the_page_opens_once_the_server_says_where_it_is(start, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(start.webbrowser, "open", opened.append)
    assert (
        start.serve(script(tmp_path / "up", 'echo "handfont is at http://127.0.0.1:$8"'), ["--port", "9"])
        == 0
    )
    with pytest.raises(start.Stop, match="stopped"):
        start.serve(script(tmp_path / "down", "exit 1"), [])
    assert opened == ["http://127.0.0.1:9"]


def test_the_file_for_a_mac_finds_a_python_from_any_folder(tmp_path):
    script(tmp_path / "python3.14", '[ "$1" = -c ] || ls "$1"')
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
    assert (
        subprocess.check_output([ROOT / "start-mac.command"], cwd=tmp_path, env=path) == b"install/start.py\n"
    )


def test_the_files_to_double_click_try_the_supported_pythons(start):
    versions = " ".join(reversed(start.PYTHONS))
    batch = (ROOT / "start-windows.bat").read_bytes().decode("ascii")
    assert f"in ({versions}) do" in batch
    assert batch.count("\n") == batch.count("\r\n")
    assert f"in {versions}; do" in (ROOT / "start-mac.command").read_text("utf-8")


def test_the_files_with_phone_start_the_same_way_with_lan(tmp_path):
    script(tmp_path / "python3.14", '[ "$1" = -c ] || echo "$@"')
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
    started = subprocess.check_output([ROOT / "start-mac-with-phone.command"], cwd=tmp_path, env=path)
    assert started == b"install/start.py --lan\n"
