"""BBoxNet (FontRL): predicts the centre and the side of each stroke's square."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from models.batch import HINTS, StrokeBatch
from models.layers import StrokeLayer, mlp, relations, zero_initialised
from models.optimise import Optimiser, TrainingConfig
from models.strokes import POINTS, Characters, masked_mean, stroke_order
from models.tps import box_of


class CharacterEncoder(nn.Module, ABC):
    """Turns each stroke of a character into `width` numbers."""

    width: int
    chunk: int  # characters to predict at once
    mixing = 4.0  # strokes by which the characters of a training batch may differ

    @abstractmethod
    def context(self, batch: StrokeBatch, shapes: Tensor) -> Tensor:
        """(T, ...): what it needs of each stroke, given MPNet's (T, POINTS, 2) shapes."""

    @abstractmethod
    def forward(self, characters: Characters, context: Tensor) -> Tensor:
        """(N, S, ...) rows of the above to (N, S, width)."""


class PartEncoder(CharacterEncoder):
    """A transformer over a character's strokes, told which part each belongs to."""

    width, chunk = 96, 256

    def __init__(self) -> None:
        super().__init__()
        self.embed = mlp(3 + 2 * POINTS + 3 + 7 * HINTS + HINTS + 1 + 4, 2 * self.width, self.width)
        self.layers = nn.ModuleList(StrokeLayer(self.width) for _ in range(2))

    def context(self, batch: StrokeBatch, shapes: Tensor) -> Tensor:
        present, box = batch.characters.present, box_of(batch.start)
        moves = torch.cat(
            [
                box_of(batch.start[:, None] + batch.hints) - box[:, None],
                batch.hints[:, :, [0, -1]].flatten(2),
            ],
            2,
        )
        reference = box_of(batch.characters.points[present] - 0.5) - box
        return torch.cat(
            [
                4 * box,
                2 * shapes.flatten(1),
                8 * reference,
                25 * moves.flatten(1),
                batch.trust,
                stroke_order(present)[present],
            ],
            1,
        )

    def forward(self, characters: Characters, context: Tensor) -> Tensor:
        tokens, related = self.embed(context), relations(characters)
        for layer in self.layers:
            tokens = layer(tokens, related, characters.present)
        return tokens


class BBoxNet(nn.Module):
    def __init__(self, encoder: CharacterEncoder | None = None) -> None:
        super().__init__()
        self.encoder = encoder or PartEncoder()
        self.head = zero_initialised(self.encoder.width, 3)

    def forward(self, characters: Characters, index: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        """For some characters, their strokes' rows in the batch, (K,), and how each box moves, (K, 3)."""
        characters = characters.trimmed()
        index = index[:, : characters.present.shape[1]]
        moves = 0.05 * self.head(self.encoder(characters, context[index]))
        return index[characters.present], moves[characters.present]

    @torch.no_grad()
    def boxes(self, batch: StrokeBatch, shapes: Tensor) -> Tensor:
        """(T, 3): centre and side for every stroke of the batch."""
        boxes, index, context = box_of(batch.start), batch.index(), self.encoder.context(batch, shapes)
        for rows in batch.characters.by_length(self.encoder.chunk):
            strokes, moves = self(batch.characters[rows], index[rows], context)
            boxes[strokes] += moves
        return boxes


def train_bboxnet(
    network: BBoxNet, batch: StrokeBatch, shapes: Tensor, config: TrainingConfig
) -> list[float]:
    """Returns each batch's mean absolute error. A batch is `config.batch` characters of like length."""
    index, context, errors = batch.index(), network.encoder.context(batch, shapes), []
    wanted, lengths = box_of(batch.target) - box_of(batch.start), batch.characters.present.sum(1)
    batches: list[Tensor] = []
    optimiser = Optimiser(network, config)
    for _ in optimiser:
        if not batches:
            noise = network.encoder.mixing * torch.rand(len(lengths), device=lengths.device)
            epoch = (lengths + noise).argsort().split(config.batch)
            batches = [epoch[at] for at in torch.randperm(len(epoch)).tolist()]
        rows = batches.pop()
        strokes, moves = network(batch.characters[rows], index[rows], context)
        error = masked_mean((moves - wanted[strokes]).abs().mean(1), batch.weight[strokes])
        optimiser.learn(20 * error)
        errors.append(error.detach())
    return [float(error) for error in errors]
