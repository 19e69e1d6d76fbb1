"""How often a linear classifier could tell made characters from written ones, estimated from pairs.

A pair is one character, made and written. Their difference leaves out what the character itself contributes,
so the estimate is about three times steadier than a classifier's accuracy on as many unpaired glyphs.
The features are an ImageNet ResNet-18's. They only measure: nothing in the engine sees them.
"""

import re
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from scipy.special import ndtr
from torch import nn

from foundry.core.polylines import Floats
from models.paper import resnet

MODEL = "timm/resnet18.a1_in1k"
SMALL = 72  # pixels across a glyph's picture as the network sees it: about a character's size on a screen
TAPS = (6, 8)  # the layers whose means are the features: the ends of the second and third stages
RIDGE, FOLDS = 1.0, 10
NAMES = {"conv1": "first.0", "bn1": "first.1", "conv2": "second.0", "bn2": "second.1", "downsample": "skip"}


def our_name(name: str) -> str:
    if block := re.match(r"layer(\d)\.(\d)\.(\w+)(.*)", name):
        return f"{1 + 2 * int(block[1]) + int(block[2])}.{NAMES[block[3]]}{block[4]}"
    return name.replace("conv1", "0.0").replace("bn1", "0.1")


@cache
def network() -> nn.Sequential:
    layers = resnet(3, (2, 2, 2, 2))[: max(TAPS) + 1]
    theirs = safetensors.torch.load_file(hf_hub_download(MODEL, "model.safetensors"))
    state = {our_name(name): x for name, x in theirs.items()}
    layers.load_state_dict({name: state[name] for name in layers.state_dict()})
    return layers.eval().to(memory_format=torch.channels_last)


@torch.inference_mode()
def features(inks: Sequence[NDArray[np.bool_]]) -> Floats:
    """(N, F) for (SIDE, SIDE) pictures."""
    soft = (cv2.blur(ink.astype(np.float32), (5, 5)) for ink in inks)
    small = np.stack([cv2.resize(ink, (SMALL, SMALL), interpolation=cv2.INTER_AREA) for ink in soft])
    found = []
    for batch in torch.from_numpy(small[:, None, 4:-4, 4:-4]).split(64):
        x, means = (2.4 - 4.4 * batch).expand(-1, 3, -1, -1), []
        for at, layer in enumerate(network()):
            x = layer(x)
            means += [x.mean((2, 3))] if at in TAPS else []
        found.append(torch.cat(means, 1))
    return torch.cat(found).numpy()


def leanings(written: Floats, made: Floats) -> Floats:
    """(2, N): how made the glyphs of each side look, along a direction found from the other pairs."""
    both = np.stack([written, made]).astype(np.float64)
    both = (both - both.mean((0, 1))) / (both.std((0, 1)) + 1e-3)
    scores = np.zeros(both.shape[:2])
    for fold in range(FOLDS):
        held = np.arange(len(written)) % FOLDS == fold
        rest = both[:, ~held]
        scatter = np.cov((rest - rest.mean(1, keepdims=True)).reshape(-1, rest.shape[2]).T)
        direction = np.linalg.solve(scatter + RIDGE * np.eye(len(scatter)), (rest[1] - rest[0]).mean(0))
        scores[:, held] = both[:, held] @ direction / np.sqrt(direction @ scatter @ direction + 1e-12)
    return scores


def told_apart(written: Floats, made: Floats) -> float:
    """From 0.5, which is chance, to 1. More pairs find a better direction, so compare equal numbers."""
    scores = leanings(written, made)
    return float(ndtr((scores[1] - scores[0]).mean() / (2 * np.sqrt(scores.var(1).mean()) + 1e-12)))
