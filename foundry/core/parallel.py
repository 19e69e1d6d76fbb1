"""Spreads work over the cores. Threads are enough where the heavy steps run outside the interpreter."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

# About a quarter of the work holds the interpreter's lock, so more threads would only queue for it.
MOST_THREADS = 4

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_batches(
    work: Callable[[Sequence[Item]], list[Result]],
    items: Sequence[Item],
    advance: Callable[[float], None] | None = None,
    size: int = 32,
) -> list[Result]:
    """The results of `work` on each batch, in order. `advance` is called on the caller's thread."""
    batches = [items[at : at + size] for at in range(0, len(items), size)]
    results: list[Result] = []
    pool = ThreadPoolExecutor(min(cores(), MOST_THREADS))
    try:
        for done, batch in enumerate(pool.map(work, batches), 1):
            results += batch
            if advance:
                advance(done / len(batches))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


@contextmanager
def meanwhile(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Runs `work` on another thread, beside the block, whose end waits for it."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(work)
