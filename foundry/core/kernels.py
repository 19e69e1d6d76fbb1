"""Decorators for the inner loops, which Numba compiles on first use and keeps on disk.

worker/rehearsal.py has that done before a user's first font. Plain loops compile in a tenth of the time of
array expressions, slice assignments, lists and `np.linalg`, so kernels leave those to their callers.
"""

from functools import partial

from numba import njit

_kernel = partial(njit, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
_ORDERED = {"nsz", "nnan", "arcp"}

compiled = _kernel(cache=True, fastmath=True)
# Sums keep their order, so that outlines are the same on every processor.
repeatable = _kernel(cache=True, fastmath=_ORDERED)
# For a private function that only kernels call. It compiles sooner, and a call from Python is a crash.
inner = _kernel(fastmath=_ORDERED, no_cpython_wrapper=True)
