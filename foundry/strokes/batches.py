"""Reference characters and pictures of ink, in the form that the networks take."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from foundry.reference import Part, Reference
from models.finder import PICTURE
from models.strokes import DEPTHS, POINTS, Characters, frame


def stroke_groups(character: Part) -> NDArray[np.int64]:
    """(strokes, DEPTHS): see `Characters.groups`. A part with no parts of its own repeats further down."""
    level = [character]
    groups = np.zeros((len(level[0].strokes), DEPTHS), np.int64)
    for depth in range(DEPTHS):
        level = [child for part in level for child in part.children]
        for part in level:
            groups[part.strokes, depth:] = min(part.strokes)
    return groups


def padded(strokes: Sequence[NDArray[np.generic]]) -> torch.Tensor:
    """Arrays with one row a stroke, as one (N, S, ...) tensor."""
    table = np.zeros((len(strokes), max(map(len, strokes)), *strokes[0].shape[1:]), strokes[0].dtype)
    for row, values in zip(table, strokes, strict=True):
        row[: len(values)] = values
    return torch.from_numpy(table)


def characters_of(text: Sequence[str], reference: Reference) -> Characters:
    skeletons = [reference.skeleton(char) for char in text]
    points = padded(skeletons).view(len(text), -1, POINTS, 2)
    present = torch.arange(points.shape[1]) < torch.tensor([len(s) for s in skeletons])[:, None]
    return Characters(points, present, padded([stroke_groups(reference.parts(char)) for char in text]))


def frame_of(ink: NDArray[np.uint8]) -> NDArray[np.float32]:
    """(2, 2): the corner and the size, in pixels, of the frame in which the finder sees this ink."""
    x, y, width, height = cv2.boundingRect((ink >= 128).view(np.uint8))
    box = torch.tensor([[x, y], [x + width, y + height]], dtype=torch.float32)
    return torch.stack(frame(box[0], box[1])).numpy()


def in_frame(ink: NDArray[np.uint8], box: NDArray[np.float32]) -> NDArray[np.uint8]:
    """The finder's picture of the ink. A pixel's centre lies at its index plus a half."""
    scale = 2 * PICTURE / box[1]
    move = np.column_stack([np.diag(scale), (0.5 - box[0]) * scale - 0.5])
    large = cv2.warpAffine((ink >= 128).view(np.uint8) * np.uint8(255), move, (2 * PICTURE, 2 * PICTURE))
    return np.asarray(cv2.resize(large, (PICTURE, PICTURE), interpolation=cv2.INTER_AREA), np.uint8)
