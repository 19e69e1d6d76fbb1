import errno
import json
import os
import signal
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from app.cli import main
from foundry.core.cache import Cache
from foundry.core.errors import HandfontError
from foundry.core.options import MIN_SAMPLES, Options
from foundry.intake import inputs
from foundry.intake.reading import Reading


def make(*words):
    return main(["make", *map(str, words)])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def raises(error):
    def fail(*_, **__):
        raise error

    return fail


def test_writes_the_font_and_its_companions(engine, pictures, tmp_path, capsys):
    out = tmp_path / "new" / "[bold]我的 v1.2.ttf"
    previews = []
    engine.midway = lambda: previews.append(out.with_suffix(".preview.png").read_bytes())
    assert make(pictures, "-o", out) == 0
    files = contents(out.parent)
    assert json.loads(files.pop(f"{out.stem}.report.json"))["doubtful"] == "龘"
    assert files == {out.name: b"ttf", f"{out.stem}.woff2": b"woff2", f"{out.stem}.specimen.png": b"specimen"}
    assert (previews, engine.options, engine.cache) == ([b"preview"], Options(), None)
    said = capsys.readouterr()
    assert str(out) in said.out
    assert "write those that you need: 𰻝" in said.out
    assert "Learning your hand" in said.err


def test_options_reach_the_engine_and_a_terminal_gets_bars(engine, pictures, tmp_path, monkeypatch, capsys):
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm"}.items():
        monkeypatch.setenv(name, value)
    words = "--name 小明 --device cpu --seed 7 --method paper --charset full --variants 3 --weight 1.2"
    words += " --also 喆𠮷 --script traditional --spacing even --slant -5 --tidy 0.5"
    assert make(pictures, "-o", tmp_path / "a.ttf", *words.split()) == 0
    assert engine.options == Options(
        "小明", "cpu", 7, "paper", "full", 3, 1.2, "喆𠮷", "traditional", "even", -5, 0.5
    )
    assert "100%" in capsys.readouterr().err


def test_the_slices_for_a_website_are_cut_from_the_font(engine, pictures, tmp_path, monkeypatch):
    monkeypatch.setitem(
        sys.modules, "foundry.font.web", SimpleNamespace(web_zip=lambda ttf: b"sliced " + ttf)
    )
    assert make(pictures, "-o", tmp_path / "a.ttf", "--web") == 0
    assert contents(tmp_path)["a.web.zip"] == b"sliced ttf"


def test_the_paper_method_keeps_its_checkpoints_until_the_font_is_written(engine, pictures, tmp_path):
    words = pictures, "-o", tmp_path / "a.ttf", "--method", "paper"

    def checkpoint():
        return Cache(engine.cache).checkpoint("style", "network", "the samples")

    def save_and_stop():
        checkpoint().write_bytes(b"halfway")
        raise KeyboardInterrupt

    engine.midway = save_and_stop
    assert make(*words) == 130
    assert [path.name for path in tmp_path.iterdir()] == ["a.checkpoints"]
    found = []
    engine.midway = lambda: found.append(checkpoint().read_bytes())
    assert make(*words) == 0
    assert found == [b"halfway"]
    assert not (tmp_path / "a.checkpoints").exists()


def test_bad_files_are_named_and_good_ones_still_count(engine, pictures, tmp_path, capsys):
    (tmp_path / "broken.jpg").write_bytes(b"not a picture")
    assert make(tmp_path / "broken.jpg", pictures, tmp_path / "absent.png", "-o", tmp_path / "a.ttf") == 0
    lines = capsys.readouterr().out.splitlines()
    assert [sum(name in line for line in lines) for name in ("broken.jpg", "absent.png")] == [1, 1]
    assert len(engine.samples) >= MIN_SAMPLES


def test_doubtful_samples_stay_out_until_accepted(engine, hand, tmp_path, monkeypatch, capsys):
    doubtful = [replace(sample, doubt="crossed_out") for sample in hand[:3]]
    reading = Reading("page.jpg", 1, (*doubtful, *hand[3:90]))
    monkeypatch.setattr(inputs, "read_paths", lambda *_, **__: [reading])
    first, second, third = (sample.char for sample in doubtful)
    assert (
        make("page.jpg", "-o", tmp_path / "a.ttf", "--accept", first, "--accept", f"U+{ord(second):X}") == 0
    )
    assert {sample.char for sample in engine.samples} == {sample.char for sample in hand[:90]} - {third}
    assert f"--accept`: {third}" in capsys.readouterr().out


def test_too_few_samples_says_how_many_more(engine, pictures, tmp_path, capsys):
    assert make(*sorted(pictures.iterdir())[:3], "-o", tmp_path / "new" / "a.ttf") == 2
    assert f"write {MIN_SAMPLES - 3} more" in capsys.readouterr().err
    assert (engine.samples, contents(tmp_path)) == (None, {})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-o photo.jpg", "does not end in .ttf"),
        ("-o .", "does not end in .ttf"),
        ("-o folder.ttf", "cannot be written"),
        ("-o photo.jpg/a.ttf", "cannot be written"),
        ("-o a.ttf --weight 9", "for weight"),
        ("-o a.ttf --weight nan", "for weight"),
        ("-o a.ttf --device cuda", "no CUDA device"),
    ],
)
def test_a_bad_request_is_refused_before_any_reading(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(inputs, "read_paths", raises(AssertionError))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    (tmp_path / "photo.jpg").write_bytes(b"mine")
    (tmp_path / "folder.ttf").mkdir()
    assert make("photo.jpg", *words.split()) == 2
    assert cause in capsys.readouterr().err
    assert (tmp_path / "photo.jpg").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("error", "code"), [(KeyboardInterrupt(), 130), (HandfontError("bad_font", "No."), 1)]
)
def test_a_stopped_build_leaves_the_old_font(engine, pictures, tmp_path, error, code):
    (tmp_path / "a.ttf").write_bytes(b"old")
    engine.midway = raises(error)
    assert make(pictures, "-o", tmp_path / "a.ttf") == code
    assert contents(tmp_path) == {"a.ttf": b"old"}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_stop_leaves_no_preview(engine, pictures, tmp_path, name):
    stop = getattr(signal, name, None)
    if stop is None or signal.getsignal(stop) != signal.SIG_DFL:
        pytest.skip(f"{name} does not end this process")

    def send():
        assert callable(signal.getsignal(stop))  # or it would end pytest
        assert contents(tmp_path) == {"a.preview.png": b"preview"}
        signal.raise_signal(stop)

    engine.midway = send
    with pytest.raises(SystemExit, match=str(128 + stop)):
        make(pictures, "-o", tmp_path / "a.ttf")
    assert (contents(tmp_path), signal.getsignal(stop)) == ({}, signal.SIG_DFL)


def test_an_ignored_signal_stays_ignored(engine, pictures, tmp_path):
    before = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    engine.midway = lambda: signal.raise_signal(signal.SIGTERM)
    try:
        assert make(pictures, "-o", tmp_path / "a.ttf") == 0
    finally:
        signal.signal(signal.SIGTERM, before)


def test_a_file_with_the_previews_name_is_kept_and_the_preview_still_shown(
    engine, pictures, tmp_path, capsys
):
    (tmp_path / "a.preview.png").write_bytes(b"mine")
    midway = {}
    engine.midway = lambda: midway.update(contents(tmp_path))
    assert make(pictures, "-o", tmp_path / "a.ttf") == 0
    assert midway == {"a.preview.png": b"mine", "a.preview-2.png": b"preview"}
    assert "a.preview-2.png" in capsys.readouterr().out
    assert [path.read_bytes() for path in tmp_path.glob("*preview*")] == [b"mine"]


def test_a_full_disk_leaves_the_old_font(engine, pictures, tmp_path, monkeypatch, capsys):
    (tmp_path / "a.ttf").write_bytes(b"old")
    syncs = iter([lambda: None, raises(OSError(errno.ENOSPC, "No space left on device"))])
    monkeypatch.setattr(os, "fsync", lambda _: next(syncs)())
    assert make(pictures, "-o", tmp_path / "a.ttf") == 2
    assert "No space left" in capsys.readouterr().err
    assert contents(tmp_path) == {"a.ttf": b"old"}
