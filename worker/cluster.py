"""Celery on Redis. A message carries only a job's id, so losing or repeating one is harmless."""

import logging
import threading
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery, signals
from redis import Redis, RedisError

from store import leases
from store.store import Store
from worker.attempt import run_job
from worker.standby import Standby
from worker.sweeper import start_sweeping

QUEUE, CUDA_QUEUE, TASK = "handfont", "handfont.cuda", "handfont.run_job"
CUDA_SEEN = "handfont.cuda.seen"  # a key that the workers with CUDA keep alive
TIMEOUTS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 5}

log = logging.getLogger(__name__)


def verified(url: str) -> str:
    """Left to itself, Celery checks neither the certificate of a rediss:// address nor its name."""
    parts = urlsplit(url)
    if parts.scheme != "rediss":
        return url
    query = {"ssl_cert_reqs": "required"} | dict(parse_qsl(parts.query))
    return parts._replace(query=urlencode(query)).geturl()


def _queue_for(device: str | None) -> str:
    return CUDA_QUEUE if device == "cuda" else QUEUE


class Broker:
    """Sends jobs to the workers, and keeps sweeping so that none is forgotten."""

    def __init__(self, store: Store, cuda: bool = False) -> None:
        """With `cuda`, this process is a worker that has it."""
        assert store.settings.broker_url
        url = verified(store.settings.broker_url.get_secret_value())
        self.celery = Celery("handfont", broker=url, set_as_current=False)
        self.celery.conf.update(
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_publish_retry=False,
            accept_content=["json"],
            worker_prefetch_multiplier=1,
            worker_enable_remote_control=False,
            worker_redirect_stdouts=False,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={**TIMEOUTS, "max_retries": 0},
        )
        self._redis = Redis.from_url(url, **TIMEOUTS)
        self.stop = threading.Event()
        start_sweeping(store, self.stop, self.resend, self.show_health, *([self.offer_cuda] if cuda else []))

    def announce(self, job_id: str, device: str | None) -> None:
        try:
            self.celery.send_task(TASK, [job_id], queue=_queue_for(device))
        except Exception as error:
            log.warning("job not sent; the sweeper will send it", extra={"job": job_id, "reason": str(error)})

    def resend(self, store: Store) -> None:
        """Fewer messages than waiting jobs means that Redis lost some, or that a lease has run out."""
        due = leases.due(store)
        for queue in set(map(_queue_for, due.values())):
            waiting = [job_id for job_id, device in due.items() if _queue_for(device) == queue]
            if self._redis.llen(queue) < len(waiting):
                for job_id in waiting:
                    self.celery.send_task(TASK, [job_id], queue=queue)

    def offer_cuda(self, store: Store) -> None:
        seconds = store.settings.lease_seconds + store.settings.sweep_seconds
        self._redis.set(CUDA_SEEN, 1, px=round(1000 * seconds))

    def has_cuda(self) -> bool:
        try:
            return bool(self._redis.exists(CUDA_SEEN))
        except RedisError as error:
            raise OSError(f"Redis is not answering: {error}") from error

    def show_health(self, store: Store) -> None:
        """A worker has no port, so its health check looks at the age of this file."""
        self.check()
        store.database.check()
        (store.settings.data / "healthy").touch()

    def check(self) -> None:
        self._redis.ping()

    def close(self) -> None:
        self.stop.set()


def work(store: Store) -> int:
    """Runs jobs one at a time until SIGTERM, which hands a running job back to the queue."""
    standby = Standby(store.settings.engine)
    cuda = standby.has_cuda(threading.Event())
    broker = Broker(store, cuda)

    @broker.celery.task(name=TASK)
    def run(job_id: str) -> None:
        run_job(store, job_id, broker.stop, standby)

    signals.setup_logging.connect(lambda **_: None, weak=False)  # or Celery replaces our handlers
    signals.worker_shutting_down.connect(lambda **_: broker.close(), weak=False)
    # The solo pool, because a prefork child cannot start processes and CUDA cannot start in one.
    worker = broker.celery.Worker(
        pool="solo",
        queues=[QUEUE, CUDA_QUEUE] if cuda else [QUEUE],
        concurrency=1,
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    worker.start()
    standby.close()
    return int(worker.exitcode or 0)
