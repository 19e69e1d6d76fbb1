import os
import subprocess
import sys

import pytest

from app.cli import COMMANDS, main


def python(*words, **options):
    return subprocess.run([sys.executable, "-P", *map(str, words)], capture_output=True, text=True, **options)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_explains_itself_without_heavy_imports(command):
    result = python("-X", "importtime", "-m", "app", command, "--help")
    assert result.returncode == 0
    assert result.stdout.startswith(f"usage: handfont {command}")
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "argparse" in imported
    assert not imported & {"torch", "numpy", "cv2", "fastapi", "sqlalchemy"}


def test_no_arguments_lists_the_commands(capsys):
    with pytest.raises(SystemExit, match="0"):
        main([])
    assert set(COMMANDS) <= set(capsys.readouterr().out.split())


def test_an_unknown_command_is_named(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["mkae"])
    assert "mkae" in capsys.readouterr().err


def test_hanzi_survive_a_pipe_that_cannot_encode_them(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = python("-m", "app", "template", "字.pdf", cwd=tmp_path, env=environment)
    assert (result.returncode, result.stderr) == (0, "")
    assert (tmp_path / "字.pdf").exists()
