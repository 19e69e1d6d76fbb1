"""The thin-plate spline that bends a normalised stroke, and the normalising itself."""

import torch
from torch import Tensor, nn

ANCHORS = 25
MAX_OFFSET = 0.49  # under half the anchors' spacing, so that no two of them change places
SMALLEST = 1e-3  # side of a stroke's square


def box_of(points: Tensor) -> Tensor:
    """(..., 3): the centre and the side of the least square around (..., P, 2) points."""
    low, high = points.amin(-2), points.amax(-2)
    return torch.cat([(low + high) / 2, (high - low).amax(-1, keepdim=True).clamp(min=SMALLEST)], -1)


def normalised(points: Tensor) -> Tensor:
    """Strokes moved and scaled into the square of side 1 about the origin."""
    box = box_of(points)[..., None, :]
    return (points - box[..., :2]) / box[..., 2:]


def in_box(shapes: Tensor, boxes: Tensor) -> Tensor:
    """The inverse of `normalised`."""
    return shapes * boxes[..., None, 2:].clamp(min=SMALLEST) + boxes[..., None, :2]


class Spline(nn.Module):
    """Anchors lie on a 5 by 5 grid of spacing 1 over -2..2. Strokes are scaled to span the inner nine.

    With `bends` off, it keeps only the affine part of the offsets: the paper's ablation.
    """

    anchors: Tensor
    solution: Tensor

    def __init__(self, bends: bool = True) -> None:
        super().__init__()
        steps = torch.arange(-2.0, 3.0, dtype=torch.float64)
        self.register_buffer("anchors", torch.cartesian_prod(steps, steps), persistent=False)
        rows = self.terms(self.anchors)
        affine = rows[:, ANCHORS:]
        system = torch.cat([rows, torch.cat([affine.T, affine.new_zeros(3, 3)], 1)])
        solution = torch.linalg.inv(system)[:, :ANCHORS]
        if not bends:
            solution = solution @ affine @ torch.linalg.pinv(affine)
        self.register_buffer("solution", solution.float(), persistent=False)
        self.anchors = self.anchors.float()

    def terms(self, points: Tensor) -> Tensor:
        """(..., 28): r² log r to each anchor, then 1, x and y."""
        x, y = points[..., :1] - self.anchors[:, 0], points[..., 1:] - self.anchors[:, 1]
        square = (x * x).addcmul_(y, y).add_(1e-12)
        return torch.cat([(square * square.log()).mul_(0.5), torch.ones_like(points[..., :1]), points], -1)

    def forward(self, shapes: Tensor, offsets: Tensor) -> Tensor:
        """shapes: (N, P, 2) in the unit square about the origin; offsets: (N, ANCHORS, 2)."""
        return shapes + self.terms(2 * shapes) @ (offsets.mT @ self.solution.T).mT / 2
