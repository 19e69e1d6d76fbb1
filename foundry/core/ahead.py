"""Loads the engine on a thread of its own, while the pictures are read."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_loader = ThreadPoolExecutor(1)


def load_ahead(load: Callable[[], object]) -> None:
    """An error is dropped: whoever needs what failed to load meets it again."""
    _loader.submit(load)


def await_loading() -> None:
    """Call it before a late import. Two threads that import one library may each see half of it."""
    _loader.submit(lambda: None).result()
