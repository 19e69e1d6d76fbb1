"""A second reader: PP-OCR's recogniser, as rapidocr bundles it, on single characters."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from foundry.core.sample import SIDE

MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
HEIGHT = 48  # of the line that the recogniser reads, in pixels
BORDER = 20  # pixels of a glyph's picture that are cut off on each side, so that it fills the line
BATCH = 32
FLOOR = 1e-8  # probability


@cache
def recogniser() -> onnxruntime.InferenceSession:
    """It runs on the calling thread alone, and several threads may call it at once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(str(distribution("rapidocr").locate_file(MODEL)), options)


@cache
def alphabet() -> dict[str, int]:
    """Each character that it knows, and its column in the output. Column 0 is the blank."""
    characters = recogniser().get_modelmeta().custom_metadata_map["character"].splitlines()
    return {char: column for column, char in enumerate(characters, 1)}


def line_of(ink: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(3, HEIGHT, HEIGHT), from -1 for ink to 1 for paper."""
    inner = ink[BORDER : SIDE - BORDER, BORDER : SIDE - BORDER]
    small = cv2.resize(inner, (HEIGHT, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.broadcast_to(1 - small / 127.5, (3, HEIGHT, HEIGHT))


def log_probabilities(inks: Sequence[NDArray[np.uint8]]) -> NDArray[np.float32]:
    """(N, columns): how well each picture reads as each character.

    Pictures are (SIDE, SIDE) and 0 to 255, with a character of a glyph's size in the middle.
    """
    batches = ([line_of(ink) for ink in inks[at : at + BATCH]] for at in range(0, len(inks), BATCH))
    best = [recogniser().run(None, {"x": np.stack(batch)})[0].max(axis=1) for batch in batches]
    return np.log(np.concatenate(best) + FLOOR)
