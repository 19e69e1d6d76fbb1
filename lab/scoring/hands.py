"""A complete hand to score against, and the engine's cached stages for it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

import foundry
import models
from foundry.core.cache import Cache, digest_of_files
from foundry.core.context import Context, start_build
from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.core.sample import Sample
from foundry.hanzi.style import Style, learn_style
from foundry.intake.single import read_single
from foundry.intake.typefaces import Typeface
from foundry.reference import GB2312, Reference
from foundry.strokes.hand import Hand, level_hand
from foundry.strokes.ownership import Donor
from foundry.strokes.recover import recover_strokes

CACHE = Path(".score-cache")


class CompleteHand:
    """A font file, a folder of one font's slices, or a folder of pictures named like U+6C38.png."""

    def __init__(self, path: Path) -> None:
        self.name, self.pictures = path.stem, {chr(int(f.stem[2:], 16)): f for f in path.glob("U+*")}
        self.face = Typeface(*([path] if path.is_file() else [*path.glob("*.woff*"), *path.glob("*.[ot]tf")]))
        self.characters = (self.pictures.keys() | self.face.characters) & set(GB2312)

    def samples(self, characters: Iterable[str]) -> list[Sample]:
        """None is reviewed, so none is held out as doubtful. What is read from pictures is kept on disk."""
        wanted = [char for char in characters if char in self.characters]
        if not self.pictures:
            return self.face.samples(wanted)
        (folder := CACHE / self.name / "read").mkdir(parents=True, exist_ok=True)
        for char in wanted:
            if not (kept := folder / f"{ord(char)}.png").exists():
                grey = cv2.imread(str(self.pictures[char]), cv2.IMREAD_GRAYSCALE)
                cv2.imwrite(str(kept), read_single(char, grey).ink)
        files = (str(folder / f"{ord(char)}.png") for char in wanted)
        return [
            Sample(char, cv2.imread(file, cv2.IMREAD_GRAYSCALE))
            for char, file in zip(wanted, files, strict=True)
        ]


@dataclass(frozen=True)
class Stages:
    """All that comes before the glyphs. The `context` caches nothing."""

    hand: Hand
    donors: list[Donor]
    style: Style
    context: Context


def stages_for(source: CompleteHand, given: str, reference: Reference, options: Options) -> Stages:
    """The cached stages last through changes to hanzi/ and font/, which are what is usually being tried."""
    engine = Path(foundry.__file__).parent
    version = partial(digest_of_files, engine / "strokes", engine / "skeletons", Path(models.__file__).parent)
    context = start_build(options, Silent())
    cached = Context(options, context.device, Cache(CACHE / source.name / str(len(given)), version), Silent())
    hand = level_hand(source.samples(given), reference)
    donors = recover_strokes(hand.teachers, reference, cached, hand.originals)
    return Stages(hand, donors, learn_style(hand, donors, {*GB2312, *given}, reference, cached), context)


def scored_characters(
    source: CompleteHand, given: str, reference: Reference, common: bool, seed: int
) -> list[str]:
    """The hand's other characters: the commonest first, or in an order that the seed picks."""
    rest = sorted(source.characters - set(given))
    if common:
        return sorted(rest, key=reference.frequency, reverse=True)
    return np.random.default_rng(seed).permutation(rest).tolist()
