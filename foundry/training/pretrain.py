"""Pretraining, from fonts to a folder of weights."""

import logging
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from foundry.core.device import one_thread_a_task
from foundry.core.parallel import cores
from foundry.core.polylines import directions
from foundry.core.sample import Sample
from foundry.hanzi.render import fine_tune
from foundry.intake.typefaces import Typeface
from foundry.reference.charsets import GB2312
from foundry.skeletons.learn import Style, learn
from foundry.skeletons.priors import PRIORS
from foundry.strokes.find import Fit, find_strokes
from foundry.strokes.level import level
from foundry.strokes.match import FROM_NEAR, axis_of, matched
from foundry.strokes.ownership import take_apart
from foundry.training import style
from foundry.training.finder import pretrain_finder
from foundry.training.hands import HANDS, font_folder
from models.bboxnet import BBoxNet
from models.finder import Finder
from models.mpnet import MPNet
from models.optimise import Lesson
from models.renderer import Renderer
from models.scene import joined
from models.storage import WEIGHTS, pretrained, save, weights_file

RENDERER_LESSON = Lesson(steps=2500, batch=16, rate=3e-3)
RENDERER_EXAMPLES = 100  # from each font
GLYPHS = 2200  # from each font that is not a prior

log = logging.getLogger(__name__)


def workers() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(cores(), get_context("spawn"), initializer=one_thread_a_task)


def fit_font(font: Path, weights: Path, device: torch.device) -> tuple[list[Fit], list[tuple[Sample, Fit]]]:
    """The strokes of the characters in a `font_folder`, and a few of its pictures with their strokes."""
    face, finder = Typeface(*sorted(font.iterdir())), pretrained(Finder(), weights).to(device)
    text = np.random.default_rng(0).permutation([char for char in GB2312 if char in face.characters]).tolist()
    samples = level(face.samples(text if font.name in PRIORS else text[:GLYPHS]))
    fits = []
    for sample, fit in zip(samples, find_strokes(samples, finder), strict=True):
        axis = axis_of(sample.ink)
        fits.append(replace(fit, skeleton=matched(fit.char, fit.skeleton, axis, directions(axis), FROM_NEAR)))
    return fits, list(zip(samples, fits[:RENDERER_EXAMPLES], strict=False))


def pretrain_style(hands: Mapping[str, Sequence[Fit]], folder: Path, device: torch.device, seed: int) -> None:
    style.build_priors(hands, folder)
    with workers() as pool:
        jobs = pool.map(style.practice_jobs, hands, hands.values(), repeat(seed), repeat(folder))
        scene = joined(list(jobs)).to(device)
    log.info("style: %d strokes to learn from", len(scene.start))
    first, second = (
        replace(lesson, checkpoint=folder / f"style-{name}.checkpoint")
        for name, lesson in style.LESSONS.items()
    )
    learned = Style(MPNet(), BBoxNet(), first, second)
    learn(learned, scene)
    save(learned.mpnet, folder)
    save(learned.bboxnet, folder)


def pretrain_renderer(examples: Sequence[tuple[Sample, Fit]], folder: Path, device: torch.device) -> None:
    renderer, donors = Renderer().to(device), [take_apart(*example) for example in examples]
    lesson = replace(RENDERER_LESSON, checkpoint=folder / "renderer.checkpoint")
    fine_tune(renderer, [sample for sample, _ in examples], donors, lesson, len(donors) * 4 // 5)
    save(renderer, folder)


def pretrain(networks: Collection[str], fonts: Path, folder: Path, device: torch.device, seed: int) -> None:
    """A run that was stopped goes on from its checkpoints in `folder`."""
    torch.manual_seed(seed)
    faces = [font_folder(name, fonts) for name in HANDS]
    if "finder" in networks:
        save(pretrain_finder(faces, folder, device), folder)
    if {"style", "renderer"} & set(networks):
        finder = folder if weights_file(Finder(), folder).exists() else WEIGHTS
        with workers() as pool:
            fits, examples = zip(*pool.map(fit_font, faces, repeat(finder), repeat(device)), strict=True)
        log.info("found the strokes of %d glyphs", sum(map(len, fits)))
        if "style" in networks:
            pretrain_style(dict(zip(HANDS, fits, strict=True)), folder, device, seed)
        if "renderer" in networks:
            pretrain_renderer([example for font in examples for example in font], folder, device)
    for network in networks:
        for checkpoint in folder.glob(f"{network}*.checkpoint"):
            checkpoint.unlink()
