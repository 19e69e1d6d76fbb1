"""The whole job, on a character set cut down to keep it quick. `.ci/prove-wheel` makes a whole font."""

import io
import json
import shutil
from dataclasses import replace

import cv2
import numpy as np
import ots
import pytest
import torch
from fontTools.ttLib import TTFont

from app.cli import main
from foundry import pipeline
from foundry.core import device
from foundry.core.errors import InputError
from foundry.core.options import MIN_SAMPLES, Options
from foundry.core.progress import overall
from foundry.core.sample import Sample
from foundry.font import preview
from foundry.font.specimen import PREVIEW_TEXT
from foundry.hanzi import learners, style
from foundry.intake.typefaces import Typeface
from foundry.reference import Reference, Repertoire, bundled
from foundry.skeletons.learn import paper_networks
from foundry.strokes.hand import level_hand
from models import paper
from models.optimise import Optimiser

CHARSET = bundled().by_frequency()[:1200:8] + PREVIEW_TEXT
GIVEN = bundled().sheet_characters()[:MIN_SAMPLES]
OPTIONS = Options(device="cpu")


class Log:
    def __init__(self):
        self.shares, self.previews, self.notices = [], [], []
        self.preview, self.notice = self.previews.append, self.notices.append

    def advance(self, stage, done):
        self.shares.append(overall(stage, done))


@pytest.fixture(scope="module", autouse=True)
def small_charset():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Reference, "repertoire", lambda *_: Repertoire(CHARSET, ""))
        patch.setenv("SOURCE_DATE_EPOCH", "1700000000")
        yield


@pytest.fixture(scope="module")
def samples(write):
    rare, again = replace(write("吉")[0], char="\U0003134a"), write(GIVEN[0])[0]
    return [*write(GIVEN), rare, replace(again, ink=again.ink.T.copy()), replace(write("丿")[0], char="/")]


@pytest.fixture(scope="module")
def built(samples, tmp_path_factory):
    log, cache = Log(), tmp_path_factory.mktemp("cache")
    return pipeline.make_font(samples, OPTIONS, log, cache), log, cache


def test_the_font_is_sound_and_whole(built, tmp_path):
    (tmp_path / "font.ttf").write_bytes(built[0].ttf)
    assert ots.sanitize(str(tmp_path / "font.ttf")).returncode == 0
    font = TTFont(tmp_path / "font.ttf")
    assert all(
        font["glyf"][font.getBestCmap()[ord(char)]].numberOfContours
        for char in CHARSET + GIVEN + "\U0003134a/a，"
    )


def test_what_was_written_goes_in_as_written(built, samples):
    from foundry.training.evaluation.score import compare

    figures, _ = compare(samples[:20], Typeface(io.BytesIO(built[0].ttf)).samples(GIVEN[:20]))
    assert figures["iou"] > 0.75
    assert figures["weight"] == pytest.approx(1, abs=0.08)


def test_the_report_says_where_each_glyph_came_from(built):
    report = json.loads(json.dumps(built[0].report))
    written = {char for char, entry in report["characters"].items() if entry["origin"] == "written"}
    assert written == {*GIVEN, "\U0003134a"}
    assert all(
        set(entry["from"]) <= written and 0 <= entry["confidence"] <= 1
        for entry in report["characters"].values()
    )
    assert len(set(report["suggested"]) - written) == 20
    assert sum(report["counts"].values()) == len({*CHARSET, *written})


def test_progress_only_rises_and_a_preview_comes(built):
    log = built[1]
    assert log.shares == sorted(log.shares)
    assert log.shares[-1] == pytest.approx(1)
    assert cv2.imdecode(np.frombuffer(log.previews[0], np.uint8), 0).min() < 100


def test_another_seed_changes_a_font(built, samples):
    assert pipeline.make_font(samples, replace(OPTIONS, seed=1), Log()).ttf != built[0].ttf


def test_a_rebuild_from_the_cache_learns_nothing_again(built, samples, monkeypatch):
    monkeypatch.setattr(style, "predict_skeletons", None)
    assert pipeline.make_font(samples, OPTIONS, Log(), built[2]).ttf == built[0].ttf


def test_more_than_three_new_samples_in_a_hundred_are_learned_from(built, samples, write, tmp_path):
    shutil.copytree(built[2], tmp_path, dirs_exist_ok=True)
    before = set(tmp_path.glob("style-*"))
    pipeline.make_font([*samples, *write(sorted(set(CHARSET) - set(GIVEN))[:2])], OPTIONS, Log(), tmp_path)
    assert before and before.isdisjoint(tmp_path.glob("style-*"))


def test_neither_a_failed_preview_nor_a_truncated_cache_fails_a_build(built, samples, tmp_path, monkeypatch):
    for path in built[2].iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes()[:500])
    monkeypatch.setattr(preview, "sketch", None)
    assert pipeline.make_font(samples, OPTIONS, Log(), tmp_path).ttf == built[0].ttf


def test_a_written_radical_is_a_hanzi(write):
    assert [sample.char for sample in level_hand(write("⺮"), bundled()).teachers] == ["⺮"]


def test_too_few_samples_say_how_many_more(samples):
    blank = Sample("永", np.zeros((256, 256), np.uint8))
    with pytest.raises(InputError, match="write 3 more"):
        pipeline.make_font([*samples[: MIN_SAMPLES - 3], samples[0], blank], OPTIONS, Log())


def test_the_papers_method_says_how_long_it_takes_and_reuses_no_ink(samples, monkeypatch):
    monkeypatch.setattr(Reference, "repertoire", lambda *_: Repertoire(PREVIEW_TEXT, ""))
    monkeypatch.setattr(paper, "PICTURE", 32)
    monkeypatch.setattr(paper, "STEPS", 1)
    monkeypatch.setattr(paper, "BBOXNET_EPOCHS", 1)
    monkeypatch.setattr(paper, "MPNET_CONFIG", replace(paper.MPNET_CONFIG, steps=2, batch=4))
    monkeypatch.setattr(paper, "RENDERER_CONFIG", replace(paper.RENDERER_CONFIG, steps=2, batch=2))
    log = Log()
    report = pipeline.make_font(samples, replace(OPTIONS, method="paper", variants=1), log).report
    assert log.notices == ["The paper's method will take about 1 more hour here."]
    assert report["counts"]["assembled"] == 0 < report["counts"]["drawn"]


def test_the_papers_notice_counts_prediction_and_only_the_training_that_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr(learners, "paper_pace", lambda device: (1 / 8001, 1 / 150, 1 / 5))
    networks = paper_networks(80, (tmp_path / "mpnet", tmp_path / "bboxnet"))  # 10 hours and 20

    def notice():
        return learners.paper_notice(networks, 18, torch.device("cpu"))  # 3.6 hours

    assert "34 more hours" in notice()
    assert "the same command goes on" in notice()
    Optimiser(torch.nn.Linear(1, 1), networks.mpnet_config).save(networks.mpnet_config.steps)
    Optimiser(torch.nn.Linear(1, 1), networks.bboxnet_config).save(networks.bboxnet_config.steps // 4)
    assert "19 more hours" in notice()


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
def test_a_missing_gpu_is_named(samples):
    with pytest.raises(InputError, match="no CUDA"):
        pipeline.make_font(samples, Options(device="cuda"), Log())


@pytest.mark.skipif(torch.cuda.is_available(), reason="this machine has CUDA")
def test_a_gpu_that_fails_its_first_operation_is_passed_over(monkeypatch, caplog):
    def no_kernel(*shape, device):
        raise RuntimeError("no kernel image is available\nmore advice")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", no_kernel)
    monkeypatch.setattr(device, "cuda_fault", device.cuda_fault.__wrapped__)
    assert device.choose_device("auto").type == "cpu"
    assert "(no kernel image is available)" in caplog.text


def test_evaluate_scores_the_characters_that_it_was_not_given(write, tmp_path, capsys):
    rest = [char for char in CHARSET if char not in GIVEN][:30]
    for sample in write([*GIVEN, *rest]):
        cv2.imwrite(str(tmp_path / f"U+{ord(sample.char):04X}.png"), 255 - sample.ink)
    (tmp_path / "given.txt").write_text(GIVEN, encoding="utf-8")
    assert (
        main(
            [
                "evaluate",
                str(tmp_path),
                "--characters",
                str(tmp_path / "given.txt"),
                "--picture",
                str(tmp_path / "pairs.png"),
            ]
        )
        == 0
    )
    figures = json.loads(capsys.readouterr().out)
    assert (figures["given"], figures["scored"]) == (MIN_SAMPLES, 30)
    assert 0.35 < figures["iou"] < 0.9
    assert cv2.imread(str(tmp_path / "pairs.png")).min() == 0
    assert main(["evaluate", str(tmp_path / "none.ttf")]) == 2
