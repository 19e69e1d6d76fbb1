"""Pretrains the stroke finder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from foundry.core.polylines import Floats, directions
from foundry.intake.typefaces import Typeface
from foundry.reference.charsets import GB2312, full
from foundry.reference.parts import parts
from foundry.reference.strokes import skeleton
from foundry.strokes.batches import characters_of, frame_of, in_frame, padded
from foundry.strokes.discs import ink_of
from foundry.strokes.level import level
from foundry.strokes.match import FROM_AFAR, axis_of, matched, misfit, overlaid
from models.finder import Finder
from models.finder_training import COURSE, Specimens, train_finder

GLYPHS = 900  # from each font
TRUSTED_SHARE = 0.6  # of them, the best matched; the rest are often mismatched, or have other strokes


def specimens(font: Path) -> list[tuple[str, NDArray[np.uint8], Floats]]:
    """Characters with the pictures and skeletons that `Specimens` describes, found by matching alone."""
    face, rng, found = Typeface(*sorted(font.iterdir())), np.random.default_rng(list(font.name.encode())), []
    for sample in level(
        face.samples(rng.permutation([c for c in GB2312 if c in face.characters])[:GLYPHS].tolist())
    ):
        box, axis = frame_of(sample.ink), axis_of(sample.ink)
        strokes = matched(
            sample.char, overlaid(skeleton(sample.char), axis), axis, directions(axis), FROM_AFAR
        )
        thin = ink_of(np.insert(axis, 2, rng.uniform(2, 4.5), axis=1))
        pictures = np.stack([in_frame(ink, box) for ink in (sample.ink, thin * np.uint8(255))])
        found.append((misfit(strokes, axis), sample.char, pictures, (strokes + 0.5 - box[0]) / box[1]))
    return [each[1:] for each in sorted(found, key=lambda each: each[0])[: round(TRUSTED_SHARE * len(found))]]


def lookalikes(text: str) -> torch.Tensor:
    """(N, 8) rows: two characters that share a part with each, and six of any kind."""
    rng, holders = np.random.default_rng(0), defaultdict(list)
    for row, char in enumerate(text):
        for part in parts(char).children:
            holders[part.name].append(row)
    table = rng.integers(len(text), size=(len(text), 8))
    for row, char in enumerate(text):
        for column, part in enumerate(parts(char).children[:2]):
            table[row, column] = holders[part.name][rng.integers(len(holders[part.name]))]
    return torch.from_numpy(table)


def pretrain_finder(fonts: Sequence[Path], folder: Path, device: torch.device) -> Finder:
    text, characters = full(), characters_of(full())
    drawn, pictures, strokes = zip(*(each for font in fonts for each in specimens(font)), strict=True)
    glyphs = Specimens(
        torch.from_numpy(np.stack(pictures)).to(device),
        padded([*strokes, characters.points[0].numpy()])[:-1].to(device),  # as long as the longest reference
        torch.tensor([text.index(char) for char in drawn], device=device),
    )
    finder = Finder().to(device)
    for number, (lesson, mistakes) in enumerate(COURSE):
        saving = replace(lesson, checkpoint=folder / f"finder-{number}.checkpoint")
        train_finder(finder, characters.to(device), lookalikes(text).to(device), glyphs, saving, mistakes)
    return finder
