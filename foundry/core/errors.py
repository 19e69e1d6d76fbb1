"""Failures that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class HandfontError(Exception):
    """`code` is stable, for programs. The message is one sentence that says what to do."""

    exit_code = 1

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class InputError(HandfontError):
    """What the user gave cannot be used as it is."""

    exit_code = 2


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns an OSError into a message that names the place that the user chose."""
    try:
        yield
    except OSError as error:
        message = f"{path} cannot be written ({error.strerror}); choose another place."
        raise InputError("unwritable", message) from error
