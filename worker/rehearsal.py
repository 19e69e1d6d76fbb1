"""Has every kernel compiled before a user's first font, by making a very small one.

The installer runs `python -m worker.rehearsal`, and a worker's waiting child does the same if it is due.
"""

import sys
from pathlib import Path
from typing import Any

import numba
from llvmlite.binding import get_host_cpu_name
from numba.extending import is_jitted

from foundry.core.cache import digest
from foundry.core.options import MIN_SAMPLES, Options
from foundry.core.process import dedicate
from foundry.core.progress import Silent
from foundry.pipeline import make_font
from foundry.reference import Reference, Repertoire

COMMONEST = 60  # hanzi in the small font, beside those that its hand has written


class _Abridged(Reference):
    def repertoire(self, options: Options) -> Repertoire:
        """With a few that have many strokes, and a few that are composed."""
        return Repertoire(self.by_frequency()[:COMMONEST] + "藏囊" + self.composed[:2], "")


def kernels() -> set[Any]:
    """Those of the engine's modules that are loaded."""
    modules = [module for name, module in list(sys.modules.items()) if name.startswith("foundry.")]
    return {each for module in modules for each in vars(module).values() if is_jitted(each)}


def rehearse() -> None:
    from foundry.intake import demo  # seldom needed, and each job has a new process

    reference = _Abridged()
    samples = demo.samples(reference.sheet_characters()[:MIN_SAMPLES] + "a，")
    make_font(samples, Options(device="cpu"), Silent(), reference=reference)


def rehearse_if_due() -> None:
    """A file beside Numba's cache names all that the cache depends on, once a rehearsal has ended."""
    kept = [kernel for kernel in kernels() if kernel.stats.cache_path]
    sources = sorted({Path(kernel.py_func.__code__.co_filename) for kernel in kept})
    setting = [path.stat().st_mtime for path in sources], numba.__version__, sys.version, get_host_cpu_name()
    stamp = Path(min(kernel.stats.cache_path for kernel in kept), f"rehearsed-{digest(setting)}")
    if not stamp.exists():
        rehearse()
        stamp.touch()


if __name__ == "__main__":
    dedicate()
    rehearse_if_due()
