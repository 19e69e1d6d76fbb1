"""Pretraining, from fonts to a folder of weights."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import torch

from foundry.hanzi.render import fine_tune
from foundry.reference import GB2312, Reference, bundled
from foundry.skeletons.learn import Networks, learn
from foundry.skeletons.priors import PRIORS
from foundry.strokes.find import Fit, find_strokes
from foundry.strokes.ownership import take_apart
from foundry.training import labels, style
from foundry.training.finder import pretrain_finder
from foundry.training.hands import HANDS, font_folder
from models.batch import joined
from models.bboxnet import BBoxNet
from models.finder import Finder
from models.mpnet import MPNet
from models.optimise import TrainingConfig
from models.renderer import Renderer
from models.storage import WEIGHTS, pretrained, save, weights_file

RENDERER_CONFIG = TrainingConfig(steps=2500, batch=16, rate=3e-3)
RENDERER_EXAMPLES = 100  # from each font
GLYPHS = 2700  # from each font that is not a prior

log = logging.getLogger(__name__)


def pretrain_style(
    hands: Mapping[str, Sequence[Fit]], reference: Reference, folder: Path, device: torch.device, seed: int
) -> None:
    style.build_priors(hands, reference, folder)
    with labels.workers() as pool:
        jobs = pool.map(
            style.practice_jobs, hands, hands.values(), repeat(reference), repeat(seed), repeat(folder)
        )
        batch = joined(list(jobs)).to(device)
    log.info("style: %d strokes to learn from", len(batch.start))
    first, second = (
        replace(config, checkpoint=folder / f"style-{name}.checkpoint")
        for name, config in style.CONFIGS.items()
    )
    learned = Networks(MPNet(), BBoxNet(), first, second)
    learn(learned, batch)
    save(learned.mpnet, folder)
    save(learned.bboxnet, folder)


def pretrain_renderer(
    fonts: Sequence[Path], reference: Reference, finder: Finder, folder: Path, device: torch.device
) -> None:
    samples = [s for font in fonts for s in labels.samples_of(font, reference, 0, RENDERER_EXAMPLES)]
    renderer, donors = (
        Renderer().to(device),
        list(map(take_apart, samples, find_strokes(samples, finder, reference))),
    )
    config = replace(RENDERER_CONFIG, checkpoint=folder / "renderer.checkpoint")
    fine_tune(renderer, samples, donors, config, len(donors) * 4 // 5)
    save(renderer, folder)


def pretrain(networks: Collection[str], fonts: Path, folder: Path, device: torch.device, seed: int) -> None:
    """A run that was stopped goes on from its checkpoints in `folder`."""
    torch.manual_seed(seed)
    torch.set_float32_matmul_precision("high")
    faces, reference = [font_folder(name, fonts) for name in HANDS], bundled()
    if "finder" in networks:
        pretrain_finder(faces, reference, folder, device)
    finder = folder if weights_file(Finder(), folder).exists() else WEIGHTS
    if "style" in networks:
        counts = {face: len(GB2312) if face.name in PRIORS else GLYPHS for face in faces}
        fits = ([glyph.fit for glyph in font] for font in labels.label_fonts(counts, reference, finder))
        pretrain_style(dict(zip(HANDS, fits, strict=True)), reference, folder, device, seed)
    if "renderer" in networks:
        pretrain_renderer(faces, reference, pretrained(Finder(), finder), folder, device)
    for network in networks:
        for checkpoint in folder.glob(f"{network}*.checkpoint"):
            checkpoint.unlink()
