"""Keeps the next job's child process waiting with the engine loaded, which takes a few seconds."""

import logging
import threading

from worker.process import Child, Gone

LOOK_SECONDS = 0.25  # between looks at the order to stop

log = logging.getLogger(__name__)


class Standby:
    """For one worker's thread. A child builds once, and if no job comes, it ends with its parent."""

    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._waiting: Child | None = None
        self.prepare()

    def prepare(self) -> Child:
        if self._waiting is None or self._waiting.exit_code is not None:
            self.close()
            self._waiting = Child("worker.build", self._engine)
        return self._waiting

    def has_cuda(self, stop: threading.Event) -> bool:
        """Waits for the engine to load, and logs why if it cannot. Ask before the first job."""
        child = self.prepare()
        while not stop.is_set():
            try:
                kind, content = child.receive(LOOK_SECONDS)
            except TimeoutError:
                continue
            except Gone:
                child.kill()
                kind, content = (
                    "unloadable",
                    f"Loading it ended the process, with exit code {child.exit_code}.",
                )
            if kind == "loaded":
                return bool(content)
            log.error("the engine cannot be loaded, so no font can be built", extra={"reason": content})
            break
        return False

    def take(self) -> Child:
        """The caller must kill it."""
        child, self._waiting = self.prepare(), None
        return child

    def close(self) -> None:
        if self._waiting:
            self._waiting.kill()
