"""Pretrains the stroke finder."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import torch

from foundry.reference import Reference
from foundry.strokes.batches import characters_of, padded
from foundry.training.labels import Labelled, label_fonts
from models.finder import Finder
from models.finder_training import COURSE, Specimens, train_finder
from models.storage import save

GLYPHS = 900  # from each font
TRUSTED_SHARE = 0.65  # of them, the best matched; the rest are often mismatched, or have other strokes


def specimens(fonts: Sequence[Sequence[Labelled]], reference: Reference, device: torch.device) -> Specimens:
    ranked = (sorted(font, key=lambda glyph: glyph.misfit) for font in fonts)
    trusted = [glyph for font in ranked for glyph in font[: round(TRUSTED_SHARE * len(font))]]
    longest = reference.skeleton(max(reference.traced, key=reference.stroke_count))
    return Specimens(
        torch.from_numpy(np.stack([glyph.pictures for glyph in trusted])).to(device),
        padded([longest, *(glyph.framed for glyph in trusted)])[1:].to(device),
        torch.tensor([reference.traced.index(glyph.fit.char) for glyph in trusted], device=device),
    )


def lookalikes(reference: Reference) -> torch.Tensor:
    """(N, 8) rows: characters that share a part with each, or any if it has no parts."""
    text, rng, holders = reference.traced, np.random.default_rng(0), defaultdict(list)
    for row, char in enumerate(text):
        for part in reference.parts(char).children:
            holders[part.name].append(row)
    table = rng.integers(len(text), size=(len(text), 8))
    for row, char in enumerate(text):
        for column, part in zip(range(8), cycle(reference.parts(char).children)):
            table[row, column] = holders[part.name][rng.integers(len(holders[part.name]))]
    return torch.from_numpy(table)


def pretrain_finder(fonts: Sequence[Path], reference: Reference, folder: Path, device: torch.device) -> None:
    """Each stage but the first also learns from the fonts, as the stage before it labelled them."""
    characters, others = (
        characters_of(reference.traced, reference).to(device),
        lookalikes(reference).to(device),
    )
    finder, glyphs = Finder().to(device), None
    for stage, config in enumerate(COURSE):
        if stage:
            labelled = label_fonts(dict.fromkeys(fonts, GLYPHS), reference, folder)
            glyphs = specimens(labelled, reference, device)
        saving = replace(config, checkpoint=folder / f"finder-{stage}.checkpoint")
        train_finder(finder, characters, others, glyphs, saving)
        save(finder, folder)
