"""Keeps the next job's child process waiting with the engine loaded, which takes a few seconds."""

from worker.process import Child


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

    def take(self) -> Child:
        """The caller must kill it."""
        child, self._waiting = self.prepare(), None
        return child

    def close(self) -> None:
        if self._waiting:
            self._waiting.kill()
