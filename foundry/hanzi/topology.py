"""Which strokes cross, meet or stay apart: what tells 力 from 刀, and 天 from 夫."""

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, nearest, step_length

# In glyph pixels of `depths`. The bands between them are left open, since hands differ there.
CROSSING = 14.0  # deeper than this, two strokes plainly cross
MEETING = 6.0  # within this of zero, one plainly ends on the other
APART = -16.0  # under this, they plainly stay apart


@compiled
def depths(skeleton: Floats) -> Floats:
    """(S, S): for strokes that cross, the shortest of their four arms; for others, minus their distance."""
    count, each = skeleton.shape[:2]
    gaps = nearest(skeleton.reshape(-1, 2), skeleton)[0]
    found, run = np.zeros((count, count), np.float32), np.zeros((count, each), np.float32)
    for a in range(count):
        for k in range(1, each):
            run[a, k] = run[a, k - 1] + step_length(skeleton, a, k)
    for a in range(count):
        for b in range(a):
            depth = -1e9
            for k in range(each):
                depth = max(depth, -gaps[a * each + k, b], -gaps[b * each + k, a])
            for i in range(each - 1 if depth > APART else 0):
                x, y = skeleton[a, i, 0], skeleton[a, i, 1]
                dx, dy = skeleton[a, i + 1, 0] - x, skeleton[a, i + 1, 1] - y
                for j in range(each - 1):
                    u, v = skeleton[b, j, 0], skeleton[b, j, 1]
                    du, dv = skeleton[b, j + 1, 0] - u, skeleton[b, j + 1, 1] - v
                    turn = dx * dv - dy * du + 1e-9
                    s, t = ((u - x) * dv - (v - y) * du) / turn, ((u - x) * dy - (v - y) * dx) / turn
                    if 0 <= s <= 1 and 0 <= t <= 1:
                        p = run[a, i] + s * (run[a, i + 1] - run[a, i])
                        q = run[b, j] + t * (run[b, j + 1] - run[b, j])
                        depth = max(depth, min(min(p, run[a, -1] - p), min(q, run[b, -1] - q)))
            found[a, b] = found[b, a] = depth
    return found


@compiled
def conflict(should: float, does: float) -> bool:
    """Whether the depth of two strokes plainly breaks the relation that they should have."""
    uncrossed = should > CROSSING and does < MEETING
    crossed = should < MEETING and does > (0 if should < APART else CROSSING)
    return uncrossed or crossed or (should > -MEETING and does < APART)


@compiled
def same_topology(should: Floats, does: Floats) -> bool:
    """Whether no two strokes are in `conflict`, by their (S, S) `depths`."""
    for a in range(len(should)):
        for b in range(a):
            if conflict(should[a, b], does[a, b]):
                return False
    return True
