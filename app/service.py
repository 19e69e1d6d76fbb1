"""What the routes share, and how they ask for it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Annotated, Any, TypeVar

from anyio import CapacityLimiter, Lock, to_thread
from fastapi import Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.access import Access
from app.metrics import Metrics
from app.polls import Polls
from app.turns import Admissions, Turns
from foundry.core.errors import HandfontError
from store import hands
from store.jobs import Watched
from store.settings import MEGABYTE
from store.store import Store
from store.tables import Hand, Job
from worker import decoding, mending
from worker.dispatch import Dispatcher
from worker.readers import Readers

VERSION = version("handfont")
ID_PATTERN = r"^[0-9a-f]{32}$"

T = TypeVar("T")


@dataclass
class Service:
    store: Store
    access: Access
    metrics: Metrics
    dispatcher: Dispatcher
    readers: Readers
    polls: Polls
    makers: Readers  # one process, which keeps what it has learned of a hand
    admissions: Admissions = field(init=False)
    _turns: Turns = field(init=False)
    _threads: CapacityLimiter = field(init=False)
    _maker_turns: Turns = field(default_factory=lambda: Turns(1))
    _maker: Lock = field(default_factory=Lock)
    _kept: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        settings = self.store.settings
        self.admissions = Admissions(settings.upload_megabytes * MEGABYTE)
        self._turns, self._threads = Turns(settings.readers), CapacityLimiter(settings.readers + 1)

    async def in_turn(self, owner: str, step: Callable[..., T], *arguments: Any) -> T:
        """Runs a step that uses one reader. Owners, such as hands, take turns; waiting holds no thread."""
        async with self._turns.take(owner):
            return await to_thread.run_sync(step, *arguments, limiter=self._threads)

    async def in_reader(self, owner: str, function: Callable[..., T], *arguments: Any) -> T:
        return await self.in_turn(owner, self.readers.call, function, *arguments)

    async def with_maker(self, owner: str, step: Callable[[], T]) -> T:
        """As `in_turn`, for a step that uses `makers`."""
        async with self._maker_turns.take(owner), self._maker:
            return await to_thread.run_sync(step)

    async def made_once(self, function: Callable[..., T], *arguments: Any) -> T:
        key = function, *arguments
        if key not in self._kept:
            self._kept[key] = await self.in_reader("everyone", function, *arguments)
        return self._kept[key]

    async def warm_up(self) -> None:
        """Starts a reader and loads the review in it, which the first sample would otherwise wait for."""
        if not self.readers.any_alive():
            with suppress(HandfontError):
                await self.in_reader("everyone", decoding.warm_up)

    async def warm_maker(self) -> None:
        """Starts the process for makings, which the first glyph to be mended would otherwise wait for."""
        if not self.makers.any_alive():
            with suppress(HandfontError):
                engine = self.store.settings.engine
                await self.with_maker("everyone", lambda: self.makers.call(mending.warm_up, engine))

    async def template(self, characters: str, paper: str, script: str) -> bytes:
        """Anyone may ask, so the standard sheets are made once, and all others share one owner's turns."""
        if characters:
            return await self.in_reader("anyone", decoding.template_pdf, characters, paper, script)
        return await self.made_once(decoding.template_pdf, None, paper, script)


async def _service(request: Request) -> Service:
    return request.app.state.service


TheService = Annotated[Service, Depends(_service)]
Id = Annotated[str, Path(pattern=ID_PATTERN)]
_Credentials = HTTPAuthorizationCredentials | None
_token_scheme = HTTPBearer(scheme_name="token", description="The hand's token.", auto_error=False)
_key_scheme = HTTPBearer(
    scheme_name="key", description="The operator's key, if one is set.", auto_error=False
)


async def _token(credentials: Annotated[_Credentials, Depends(_token_scheme)]) -> str:
    if credentials is None:
        raise HandfontError("token_needed", "Send the hand's token as `Authorization: Bearer TOKEN`.")
    return credentials.credentials


Token = Annotated[str, Depends(_token)]


_Key = Annotated[_Credentials, Depends(_key_scheme)]


async def require_operator(service: TheService, key: _Key) -> None:
    if not service.access.is_operator(key.credentials if key else None):
        raise HandfontError(
            "key_needed", "This needs the operator's key; open their link, or send it as a Bearer token."
        )


async def require_invitation(service: TheService, key: _Key) -> None:
    if service.access.key_needed:
        await require_operator(service, key)


def _hand(service: TheService, token: Token, hand_id: Id) -> Hand:
    return hands.find(service.store, hand_id, token)


async def watched_job(service: TheService, token: Token, job_id: Id) -> Watched:
    return await service.polls.find(job_id, token)


async def _job(watched: Annotated[Watched, Depends(watched_job)]) -> Job:
    return watched.job


MyHand = Annotated[Hand, Depends(_hand)]
MyJob = Annotated[Job, Depends(_job)]
