"""The stage that learns a hand: a skeleton for every character, and a renderer of its ink."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import safetensors.torch
import torch

from foundry.core.cache import digest
from foundry.core.context import Context
from foundry.core.device import one_thread_a_task
from foundry.hanzi import render
from foundry.hanzi.learners import LEARNERS
from foundry.reference import Reference
from foundry.skeletons.learn import Skeletons, predict_skeletons
from foundry.skeletons.table import Table
from foundry.strokes.hand import Hand
from foundry.strokes.ownership import Donor
from models.renderer import Renderer

RELEARN_SHARE = 0.03  # of the samples: a rebuild after fewer were added, or removed, keeps what was learned


@dataclass(frozen=True)
class Style:
    """What a build knows of a hand. `identity` stays the same for as long as this is reused."""

    skeletons: Skeletons
    renderer: Renderer
    identity: str


def learn_style(
    hand: Hand, donors: Sequence[Donor], characters: Collection[str], reference: Reference, context: Context
) -> Style:
    """Skeletons for those of the characters that have strokes, in the hand that `donors` come from.

    This is the first half of the stage "style"; getting the ways ready is the second.
    """
    options, cache, progress = context.options, context.cache, context.progress
    table = Table(sorted(filter(reference.has_strokes, characters)), reference)
    settings, digests = (options.method, options.seed, table.text), [s.digest for s in hand.teachers]
    learners = LEARNERS[options.method]
    torch.manual_seed(options.seed)
    renderer = learners.renderer().to(context.device)
    if saved := cache.load("style", settings):
        now, before = set(digests), set(saved["digests"].tolist())
        if max(len(now - before), len(before - now)) <= RELEARN_SHARE * len(digests):
            renderer.load_state_dict(safetensors.torch.load(saved["renderer"].tobytes()))
            identity = digest(settings, saved["digests"].tolist())
            return Style(Skeletons(table, saved["strokes"]), renderer.eval(), identity)

    training = learners.training(donors, table, context, (settings, digests))
    skeletons = predict_skeletons(
        donors, table, training.networks, context.device, lambda done: progress.advance("style", 0.45 * done)
    )
    config = replace(training.renderer, advance=lambda done: progress.advance("style", 0.45 + 0.05 * done))
    render.fine_tune(renderer, hand.teachers, donors, config, training.examples)
    one_thread_a_task()
    weights = safetensors.torch.save({name: x.contiguous() for name, x in renderer.state_dict().items()})
    arrays = {"strokes": skeletons.strokes, "renderer": np.frombuffer(weights, np.uint8)}
    cache.save("style", settings, digests, {"digests": np.array(digests), **arrays})
    return Style(skeletons, renderer, digest(settings, digests))
