"""Decorators for the inner loops, which Numba compiles on first use and keeps on disk.

A user's first font waits for that. Plain loops compile in a tenth of the time of array expressions, slice
assignments and `np.linalg`, so kernels leave those to their callers.
"""

from numba import njit

compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
# Sums keep their order, so that outlines are the same on every processor.
repeatable = njit(cache=True, nogil=True, error_model="numpy", fastmath={"nsz", "nnan", "arcp"})
