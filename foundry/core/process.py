"""Settings of the interpreter and its libraries, for a process that only reads pages or builds a font."""

import atexit
import ctypes
import gc
import os
import platform
import sys

# We share out the cores ourselves. The libraries' own threads would spin, and each would keep a buffer.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
# New objects between two runs of the cycle collector. A build keeps millions and drops few cycles, and at
# Python's own 700 the collector took a tenth of it. More keeps dead cycles longer.
COLLECT_AFTER = 1_000_000
# Seconds for which a thread that is back from a kernel waits for the interpreter. Less switches more often.
TURN_SECONDS = 0.0005
# For glibc's `mallopt`: M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in bytes. By default it hands a
# freed array back to the system at once, and the next one is faulted in again, page by page.
ALLOCATOR = {-1: 128 << 20, -2: 16 << 20, -3: 32 << 20}


def dedicate() -> None:
    """Call it before the engine is imported, which it also shortens."""
    os.environ.update(ONE_THREAD)
    gc.set_threshold(COLLECT_AFTER, 100)
    atexit.register(gc.freeze)  # or the interpreter spends a second on its last collections
    sys.setswitchinterval(TURN_SECONDS)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        for setting in ALLOCATOR.items():
            ctypes.CDLL(None).mallopt(*setting)
