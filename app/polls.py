"""Answers all waiting polls with one look at the database, so that a crowd costs little more than one."""

import asyncio
import secrets

from anyio import to_thread

from store import jobs
from store.errors import NotFound
from store.hands import hash_token
from store.jobs import Watched
from store.store import Store

MOST_AT_ONCE = 500  # ids in one query


class Polls:
    """Nothing is cached: each answer is read after its poll arrived."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._waiting: list[tuple[str, asyncio.Future[Watched | None]]] = []
        self._looking: asyncio.Task[None] | None = None

    async def find(self, job_id: str, token: str) -> Watched:
        answer: asyncio.Future[Watched | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((job_id, answer))
        if self._looking is None or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        watched = await asyncio.shield(answer)
        if watched is None or not secrets.compare_digest(watched.token_hash, hash_token(token)):
            raise NotFound("job")
        return watched

    async def _look(self) -> None:
        while batch := self._waiting[:MOST_AT_ONCE]:
            del self._waiting[:MOST_AT_ONCE]
            try:
                found = await to_thread.run_sync(jobs.watch, self._store, {job_id for job_id, _ in batch})
            except Exception as error:
                for _, answer in batch:
                    answer.set_exception(error)
            else:
                for job_id, answer in batch:
                    answer.set_result(found.get(job_id))
