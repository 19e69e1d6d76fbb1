"""FontRL's own encoders and schedule: 128 by 128 pictures into ResNets."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from models.augmentation import painted
from models.batch import StrokeBatch
from models.bboxnet import CharacterEncoder
from models.layers import Residual, convolution
from models.mpnet import StrokeEncoder
from models.optimise import TrainingConfig
from models.strokes import POINTS, Characters

PICTURE = 128
RENDERED = 320  # side of the rendering network's pictures
RENDERER_WIDTHS = (16, 32, 64, 128)
RENDERER_CONFIG = TrainingConfig(3000, 8, 1e-3)
RENDERER_EXAMPLES = 775
STEPS = 5
MPNET_CONFIG = TrainingConfig(80_010, 24, 3e-4, lambda done: 1 if done < 6000 / 80_010 else 1 / 3)
BBOXNET_EPOCHS, BBOXNET_STROKES = 150, 32
STROKES_A_CHARACTER = 9


def bboxnet_config(characters: int) -> TrainingConfig:
    """Batches are whole characters, as many as hold about the paper's 32 strokes."""
    batch = round(BBOXNET_STROKES / STROKES_A_CHARACTER)
    steps = BBOXNET_EPOCHS * -(-characters // batch)
    return TrainingConfig(
        steps, batch, 1e-3, lambda done: 1 if done < 40 / 150 else 0.5 if done < 100 / 150 else 0.1
    )


def resnet(channels: int, blocks: tuple[int, int, int, int]) -> nn.Sequential:
    layers: list[nn.Module] = [convolution(channels, 64, 2, 7), nn.ReLU(), nn.MaxPool2d(3, 2, 1)]
    inputs = 64
    for width, count in zip((64, 128, 256, 512), blocks, strict=True):
        for _ in range(count):
            layers.append(Residual(inputs, width, width // inputs))
            inputs = width
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten())


def stacked(*planes: Tensor) -> Tensor:
    """(N, channels, PICTURE, PICTURE), with the channels last in memory, where convolutions are quickest."""
    return torch.stack(torch.broadcast_tensors(*planes), -1).permute(0, 3, 1, 2)


def drawn(lines: Tensor, present: Tensor) -> Tensor:
    """(N, PICTURE, PICTURE) pictures of (N, S, POINTS, 2) strokes in the unit box."""
    lines = F.interpolate(lines, (2 * POINTS - 1, 2), mode="bilinear", align_corners=True)
    return painted(lines, torch.ones_like(lines[..., 0]), present, PICTURE)


def drawn_shapes(shapes: Tensor) -> Tensor:
    return drawn(0.9 * shapes[:, None] + 0.5, torch.ones_like(shapes[:, :1, 0], dtype=torch.bool))


class StatePictures(StrokeEncoder):
    """The paper's state: the stroke, the reference character, the step and two coordinate planes."""

    width, chunk = 512, 24

    def __init__(self) -> None:
        super().__init__()
        self.resnet = resnet(5, (2, 2, 2, 2))

    def context(self, batch: StrokeBatch) -> Tensor:
        return batch.characters.present.nonzero()[:, 0]

    def forward(self, batch: StrokeBatch, context: Tensor, shapes: Tensor, clock: Tensor) -> Tensor:
        characters, ramp = batch.characters[context], torch.linspace(-0.5, 0.5, PICTURE, device=shapes.device)
        planes = (
            drawn_shapes(shapes),
            drawn(characters.points, characters.present),
            clock[:, None],
            ramp,
            ramp[:, None],
        )
        return self.resnet(stacked(*planes))


class StrokePictures(CharacterEncoder):
    """MPNet's stroke and the reference character, with the stroke in a colour of its own."""

    width, chunk = 512, 3
    mixing = 1000.0  # batch norm needs batches that are like one another

    def __init__(self) -> None:
        super().__init__()
        self.resnet = resnet(3, (3, 4, 6, 3))

    def context(self, batch: StrokeBatch, shapes: Tensor) -> Tensor:
        return shapes

    def forward(self, characters: Characters, context: Tensor) -> Tensor:
        present = characters.present
        whole = drawn(characters.points, present)[present.nonzero()[:, 0]]
        own = drawn(characters.points[present][:, None], present[present][:, None])
        features = self.resnet(stacked(drawn_shapes(context[present]), whole, own))
        return features.new_zeros(*present.shape, self.width).index_put((present,), features)
