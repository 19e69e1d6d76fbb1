"""The rendering network: a picture of a skeleton in, a picture of its ink out."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from models.optimise import Optimiser, TrainingConfig

# Of a skeleton's picture. The first is the distance from the edge of a round pen's line, positive inside.
CHANNELS = 6
SHARPNESS = 4.0  # logits for one unit of that distance
CROP = 48  # side of the pieces that it learns from, for a picture of side 128


def block(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, stride, 1), nn.ReLU(), nn.Conv2d(outputs, outputs, 3, 1, 1), nn.ReLU()
    )


class Renderer(nn.Module):
    """A U-Net that says how far the writer's ink departs from a round pen's."""

    def __init__(self, side: int = 128, widths: tuple[int, ...] = (8, 16, 32)) -> None:
        super().__init__()
        self.side = side
        steps = list(zip((CHANNELS, *widths), widths, strict=False))
        self.down = nn.ModuleList(block(a, b, 2 if at else 1) for at, (a, b) in enumerate(steps))
        self.narrow = nn.ModuleList(nn.Conv2d(b, a, 1) for a, b in steps[:0:-1])
        self.up = nn.ModuleList(nn.Conv2d(a, a, 3, 1, 1) for a, _ in steps[:0:-1])
        self.head = nn.Conv2d(widths[0], 1, 1)

    def forward(self, pictures: Tensor) -> Tensor:
        """(N, CHANNELS, H, W) to (N, H, W) logits of ink."""
        x, skips = pictures.contiguous(memory_format=torch.channels_last), []
        for layer in self.down:
            skips.append(x := layer(x))
        for narrow, layer, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            x = layer(skip + F.interpolate(narrow(x), skip.shape[2:], mode="bilinear")).relu()
        return SHARPNESS * (pictures[:, 0] + self.head(x)[:, 0])


def train_renderer(network: Renderer, pictures: Tensor, inks: Tensor, config: TrainingConfig) -> list[float]:
    """Returns each batch's loss. pictures: (N, CHANNELS, side, side); inks: (N, side, side), 0 to 1."""
    crop, losses = CROP * network.side // 128, []
    optimiser = Optimiser(network, config)
    for _ in optimiser:
        rows = torch.randint(len(inks), (config.batch,), device=inks.device)
        y, x = torch.randint(network.side // 8, network.side * 7 // 8 - crop, (2,)).tolist()
        logits = network(pictures[rows, :, y : y + crop, x : x + crop].float())
        loss = F.binary_cross_entropy_with_logits(logits, inks[rows, y : y + crop, x : x + crop].float())
        optimiser.learn(10 * loss)
        losses.append(loss.detach())
    return [float(loss) for loss in losses]
