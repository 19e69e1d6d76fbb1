"""The pictures of lab/papers/pen.py."""

from pathlib import Path

import cv2
import numpy as np
import torch
from PIL import Image

from models.pen import Pen
from models.pen_measures import GIVEN, SHARPEST, histograms, quality_map

TILE, LABEL = 56, 170  # pixels
BLACK, RED, WHITE = (0, 0, 0), (210, 30, 30), (255, 255, 255)


def blank(height: int, width: int) -> np.ndarray:
    return np.full((height, width, 3), 255, np.uint8)


def caption(text: str, height: int, width: int = LABEL) -> np.ndarray:
    return cv2.putText(blank(height, width), text, (4, height // 2 + 4), 0, 0.42, BLACK, 1, cv2.LINE_AA)


def traced(tile: np.ndarray, points: torch.Tensor, colour: tuple[int, int, int], margin: int) -> np.ndarray:
    side = TILE - 2 * margin
    fixed = (points.numpy() * [side, -side] + [margin - 0.5, margin + side - 0.5]) * 16
    return cv2.polylines(tile, [fixed.astype(np.int32)], False, colour, 1, cv2.LINE_AA, 4)


def heat(values: np.ndarray, width: int, height: int) -> np.ndarray:
    """Values from 0 to 1, whose rows run up."""
    grey = cv2.resize((255 * values[::-1]).astype(np.uint8), (width, height), interpolation=cv2.INTER_NEAREST)
    return cv2.applyColorMap(grey, cv2.COLORMAP_VIRIDIS)[..., ::-1].copy()


def some(paths: torch.Tensor, count: int) -> torch.Tensor:
    return paths[np.random.default_rng(0).permutation(len(paths))[:count]]


def store(picture: np.ndarray, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture).quantize(48, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def draw_continuations(written: dict[str, torch.Tensor], path: Path) -> None:
    rows = []
    for name, paths in written.items():
        tiles = [
            traced(traced(blank(TILE, TILE), each[:GIVEN], BLACK, 5), each[GIVEN - 1 :], RED, 5)
            for each in some(paths, 14)
        ]
        rows.append(np.hstack([caption(name, TILE), *tiles]))
    store(np.vstack(rows), path)


def draw_histograms(written: dict[str, torch.Tensor], path: Path) -> None:
    """Above, every scale; below, the tenth as bars, under the outline of the real one."""
    columns, real = [], histograms(written["real"]).numpy()
    for name, paths in written.items():
        shares, bars = histograms(paths).numpy(), blank(70, 160)
        for at, heights in enumerate(zip(shares[9], real[9], strict=True)):
            own, wanted = (69 - int(50 * height / real[9].max()) for height in heights)
            bars[max(own, 0) :, 4 * at : 4 * at + 4] = (150, 180, 220)
            bars[wanted, 4 * at : 4 * at + 4] = BLACK
        every = heat(np.sqrt(shares / real.max()).clip(0, 1), 160, 120)
        column = [
            caption(name, 24, 160),
            every,
            blank(6, 160),
            bars,
            caption(f"1/r from 0 to {SHARPEST:.0f}", 20, 160),
        ]
        columns += [np.vstack(column), blank(240, 12)]
    sides = [("delta 20", 60), ("", 60), ("delta 1", 30), ("delta 10", 90)]
    store(np.hstack([np.vstack([caption(text, height, 70) for text, height in sides]), *columns]), path)


def draw_maps(pens: dict[str, Pen], test: torch.Tensor, path: Path) -> None:
    rows = []
    for name, pen in pens.items():
        tiles = []
        for each in some(test, 3):
            for t in (10, 20, 30, 40):
                quality = quality_map(pen, each, t, TILE // 2).numpy()
                tile = heat(((quality - quality.min()) / np.ptp(quality)) ** 3, TILE, TILE)
                tiles += [traced(tile, each[:t], WHITE, 0), blank(TILE, 12 if t == 40 else 2)]
        rows += [np.hstack([caption(name, TILE), *tiles])]
        rows += [blank(4, rows[0].shape[1])]
    store(np.vstack(rows), path)
