"""Two ways to teach an actor: prediction of the next point, and adversarial imitation (GAIL)."""

from copy import deepcopy
from dataclasses import dataclass, replace

import torch
import torch.nn.functional as F
from torch import Tensor

from models.optimise import Optimiser, TrainingConfig
from models.pen import LENGTH, Actor, Network, Pen, put

MEMORY = 4  # batches of episodes in progress; more are more varied, and come from an older actor
FOLLOW = 0.02  # how fast the target critic follows the critic: speed against stability


@dataclass(frozen=True)
class Imitation:
    """`config` is the critic's and the discriminator's. The paper has none of the last four."""

    config: TrainingConfig
    pace: float = 0.1  # the actor's share of the config's rate
    exploration: float = 0.0  # noise on remembered actions
    first: int = 1  # the fewest points that an episode is given
    stride: int = 1  # points written before Q is asked: the gradient then sees their true consequences
    anchor: float = 0.0  # the weight of the prediction error in the actor's loss
    penalty: float = 0.0  # on the reward's slope, which keeps the discriminator from winning outright
    averaged: float = 0.0  # the actor that is kept is the mean of about this last share of a game that swings


def follow(slow: Network, fast: Network, share: float) -> None:
    for own, other in zip(slow.parameters(), fast.parameters(), strict=True):
        own.data.lerp_(other.data, share)


def train_prediction(actor: Actor, real: Tensor, config: TrainingConfig, first: int = 1) -> list[float]:
    """Returns each batch's error."""
    errors, optimiser = [], Optimiser(actor, config)
    for _ in optimiser:
        rows = torch.randint(len(real), (config.batch,), device=real.device)
        error = actor.error(real[rows], torch.randint_like(rows, first, LENGTH))
        optimiser.learn(error)
        errors.append(error.item())
    return errors


def train_imitation(pen: Pen, real: Tensor, imitation: Imitation) -> list[float]:
    """Model-based DDPG: the environment is known, so Q's gradient reaches the actor through the next state.

    Returns, for each batch, how much more reward the real paths got than the actor's.
    """
    config, target, average, leads = imitation.config, deepcopy(pen.critic), deepcopy(pen.actor), []
    actor = Optimiser(pen.actor, replace(config, rate=imitation.pace * config.rate))
    critic, discriminator = (Optimiser(network, config) for network in (pen.critic, pen.discriminator))
    # An episode starts as the beginning of a real path, which it is compared with at each length.
    sources = torch.randint(len(real), (MEMORY * config.batch,), device=real.device)
    memory, clocks = real[sources], torch.randint_like(sources, imitation.first, LENGTH)

    for _ in zip(actor, critic, discriminator, strict=True):
        slots = torch.randperm(len(sources), device=real.device)[: config.batch]
        start, expert = clocks[slots].clamp(max=LENGTH - imitation.stride), real[sources[slots]]
        paths, t = memory[slots], start
        for _ in range(imitation.stride - 1):
            paths, t = put(paths, t, pen.actor(paths, t)), t + 1
        actions = pen.actor(paths, t)
        quality = pen.quality(paths, t, actions, target)
        loss = -quality.mean()
        if imitation.anchor:
            anywhere = torch.randint_like(t, imitation.first, LENGTH)
            loss = loss + imitation.anchor * pen.actor.error(expert, anywhere)
        actor.learn(loss)
        critic.learn(F.mse_loss(pen.critic(memory[slots], start), quality.detach()))
        follow(target, pen.critic, FOLLOW)
        follow(average, pen.actor, 1 / max(1, imitation.averaged * config.steps))

        after = put(paths.detach(), t, actions.detach() + imitation.exploration * torch.randn_like(actions))
        both = torch.cat([expert, after]).requires_grad_(imitation.penalty > 0)
        theirs, ours = pen.discriminator(both, t.repeat(2) + 1).chunk(2)
        loss = (F.softplus(-theirs) + F.softplus(ours)).mean()
        if imitation.penalty:
            (slopes,) = torch.autograd.grad((theirs + ours).sum(), both, create_graph=True)
            loss = loss + imitation.penalty * slopes.square().sum((1, 2)).mean()
        discriminator.learn(loss)
        leads.append((theirs - ours).mean().item())

        memory[slots], clocks[slots] = after, t + 1
        ended = slots[t + 1 == LENGTH]
        sources[ended] = torch.randint_like(ended, len(real))
        memory[ended] = real[sources[ended]]
        clocks[ended] = torch.randint_like(ended, imitation.first, LENGTH // 2)
    follow(pen.actor, average, 1)
    return leads
