"""Why the store would not do something."""

from foundry.core.errors import HandfontError


class StoreError(HandfontError):
    """About what is stored, so a build that meets one has not been refused its input."""


class NotFound(StoreError):
    """The same answer for what does not exist and for what is someone else's."""

    def __init__(self, thing: str) -> None:
        super().__init__("not_found", f"There is no such {thing}; check the address and the token.")
