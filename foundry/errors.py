"""Failures that a user can act on."""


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
