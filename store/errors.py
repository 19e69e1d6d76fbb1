"""Why the store would not do something."""


class StoreError(Exception):
    """`code` is stable, for programs. The message is one sentence that says what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class NotFound(StoreError):
    """The same answer for what does not exist and for what is someone else's."""

    def __init__(self, thing: str) -> None:
        super().__init__("not_found", f"There is no such {thing}; check the address and the token.")
