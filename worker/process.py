"""A child process that exchanges messages with its parent, and never outlives it."""

import importlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any

NICENESS = 2  # more answers requests sooner while the cores are busy, and yields more to other programs
_CLOSED = object()


class Gone(Exception):
    """The process at the other end has ended."""


def _pump(pipe: IO[bytes], inbox: queue.SimpleQueue[Any]) -> None:
    """Moves messages from the pipe to the inbox until the pipe ends. Only our own processes write to it."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            inbox.put(pickle.load(pipe))


def _send(pipe: IO[bytes], message: object) -> None:
    try:
        pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
        pipe.flush()
    except (OSError, ValueError) as error:
        raise Gone from error


def _kill_family(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def load(name: str) -> Any:
    """The object named by "module:attribute"."""
    module, _, attribute = name.partition(":")
    return getattr(importlib.import_module(module), attribute)


class Child:
    """The parent's end. Runs `python -m module`, whose main makes a `Parent`."""

    def __init__(self, module: str, *arguments: str, **environment: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | environment | {"PYTHONSAFEPATH": "1"},
            # Its own group: Ctrl+C is for the parent to handle, and one signal can end the whole family.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            process_group=None if sys.platform == "win32" else 0,
        )
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._sending, self._killed = threading.Lock(), threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout
        try:
            _pump(self._process.stdout, self._inbox)
        finally:
            self._inbox.put(_CLOSED)

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def send(self, message: object) -> None:
        assert self._process.stdin
        with self._sending:
            _send(self._process.stdin, message)

    def receive(self, seconds: float) -> Any:
        """Raises TimeoutError or Gone."""
        try:
            message = self._inbox.get(timeout=seconds)
        except queue.Empty:
            if self.exit_code is None:
                raise TimeoutError from None
            self.kill()  # its own children hold the pipe open
            message = self._inbox.get()
        if message is _CLOSED:
            self._inbox.put(_CLOSED)
            raise Gone
        return message

    def kill(self) -> None:
        """With every process that it started. Safe to repeat, from any thread."""
        if self._killed.acquire(blocking=False):
            _kill_family(self.pid)
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


class Parent:
    """The child's end. Takes over stdin and stdout, so that a stray print cannot garble a message."""

    def __init__(self) -> None:
        incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        if sys.platform != "win32":
            os.nice(NICENESS)
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._sending = threading.Lock()
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def _listen(self, incoming: IO[bytes]) -> None:
        try:
            _pump(incoming, self._inbox)
        finally:
            self.die()

    def send(self, message: object) -> None:
        with self._sending:
            _send(self._outgoing, message)

    def receive(self, seconds: float | None = None) -> Any:
        """Dies if the parent says nothing for that long."""
        # Twice, because a long call that holds the GIL also keeps a waiting message from the inbox.
        for wait in (seconds, 1.0):
            with suppress(queue.Empty):
                return self._inbox.get(timeout=wait)
        self.die()

    def die(self) -> None:
        _kill_family(os.getpid())
        os._exit(1)
