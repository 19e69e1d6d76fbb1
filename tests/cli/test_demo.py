import subprocess
import sys

import cv2
import numpy as np

from app.cli import main
from foundry.intake import demo
from foundry.intake.sheets.editions import default_characters


def cropped(sample):
    left, top, width, height = cv2.boundingRect(np.uint8(sample.ink >= 128))
    return cv2.resize(
        sample.ink[top : top + height, left : left + width], (32, 32), interpolation=cv2.INTER_AREA
    )


def test_the_hand_has_every_character_of_the_sheets(hand):
    assert "".join(sample.char for sample in hand) == default_characters()


def test_the_demo_reads_back_what_it_wrote(engine, hand, tmp_path):
    assert main(["demo", "--pages", "1", "-o", str(tmp_path)]) == 0
    assert [(s.char, s.source) for s in engine.samples] == [(s.char, "sheet") for s in hand[:90]]
    for read, written in zip(engine.samples, hand, strict=False):
        assert np.corrcoef(cropped(read).ravel(), cropped(written).ravel())[0, 1] > 0.8, read.char
    assert engine.options.name == demo.NAME
    assert (tmp_path / "demo.ttf").read_bytes() == b"ttf"


def test_the_web_process_can_use_the_hand():
    code = "import sys, foundry.intake.demo; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True).strip() == "False"
