"""An actor that is given a guide, and writes it as a person would.

A point has CHANNELS numbers. The action is the first three: the pen's departure from the guide, and the log
of its speed. Then come the guide's own point, in a stroke whose longer side is 1, and three of noise.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from models.pen import LENGTH, Actor, View, around

CHANNELS = 8
ACTION, DEPARTURE, SPEED, GUIDE, NOISE = slice(0, 3), slice(0, 2), slice(2, 3), slice(3, 5), slice(5, 8)
REACH = 12  # points seen behind the tip, and as many of the guide ahead of it
WIDTH = 32
USUAL = (0.01, 0.01, 0.1)  # about how much each number of an action changes at a step


def along_guide(paths: Tensor, t: Tensor) -> Tensor:
    """The recent past of the pen, beside the guide from there to REACH points ahead."""
    index = t + torch.arange(-REACH - 2, REACH, device=t.device)[:, None]  # two more, to take steps from
    near = (
        paths[torch.arange(len(t), device=t.device), index.clamp(0, LENGTH - 1)].permute(2, 0, 1).contiguous()
    )
    past, guide, inside = near[ACTION, : REACH + 2], near[GUIDE], ((index >= 0) & (index < LENGTH))[2:]
    moves, steps = past.diff(dim=1) / paths.new_tensor(USUAL)[:, None, None], 20 * guide.diff(dim=1)
    written = torch.cat([10 * past[DEPARTURE, 2:], past[SPEED, 2:], moves[:, 1:], 2 * moves.diff(dim=1)])
    ahead = [guide[:, 2:], steps[:, 1:], 3 * steps.diff(dim=1), inside[None]]
    return (torch.cat([F.pad(written, (0, 0, 0, REACH)), *ahead]) * inside).permute(2, 1, 0)


class GuidedActor(Actor):
    """Its action is a mean and a spread, and the path's noise decides between the many ways to write."""

    def __init__(self, width: int = WIDTH) -> None:
        super().__init__(View(along_guide, 2 * REACH, 16), width, 6)

    def expected(self, paths: Tensor, t: Tensor) -> tuple[Tensor, Tensor]:
        """The mean and the spread of the action, (N, 3) each."""
        change, log_spread = self.output(paths, t).chunk(2, 1)
        before, last = around(paths[..., ACTION], t, 2).unbind(1)
        usual = paths.new_tensor(USUAL) * torch.where(t > 0, 1, 8)[:, None]  # the pen may land anywhere
        carried = 0.8 * (last - before) * (t > 1)[:, None]
        return last + carried + usual * change, usual * (3 * (log_spread / 3).tanh() - 1).exp()

    def forward(self, paths: Tensor, t: Tensor) -> Tensor:
        mean, spread = self.expected(paths, t)
        return mean + spread * around(paths[..., NOISE], t, 0, 1)[:, 0]

    def error(self, paths: Tensor, t: Tensor) -> Tensor:
        """The negative log likelihood of the real next point, but for a constant."""
        mean, spread = self.expected(paths, t)
        miss = (around(paths[..., ACTION], t, 0, 1)[:, 0] - mean) / spread
        return (F.huber_loss(miss, torch.zeros_like(miss), reduction="none", delta=2) + spread.log()).mean()


def guided_paths(guides: Tensor, noise: Tensor, actions: Tensor | None = None) -> Tensor:
    """From (N, LENGTH, 2) guides, and (N, LENGTH, 3) noise and actions, which start as zeros."""
    return torch.cat(
        [guides.new_zeros(len(guides), LENGTH, 3) if actions is None else actions, guides, noise], 2
    )
