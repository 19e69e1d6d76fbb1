"""What must hold on SQLite and on PostgreSQL alike."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import update

from store import hands, jobs, leases
from store.database import Database
from store.tables import Base, Erasure, Job

MIGRATE_ON_CUE = """
import sys
from store.database import Database
database = Database(sys.argv[1])
print(flush=True)
input()
database.migrate()
"""


def check_concurrent_migration(url):
    command = [sys.executable, "-c", MIGRATE_ON_CUE, url]
    starters = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for starter in starters:
        starter.stdout.readline()
    for starter in starters:
        starter.stdin.write(b"\n")
        starter.stdin.close()
    assert [starter.wait() for starter in starters] == [0, 0, 0]
    with Database(url).engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def queue_job(store, hand_id=None):
    return jobs.start(store, hand_id or hands.create(store, "Test")[0].id, {}, "1", check=lambda _: None)


def let_time_pass(store):
    with store.database.write() as session:
        session.execute(update(Job).values(lease_ends_at=0))
        session.execute(update(Erasure).values(until=0))


def at_once(call, count=6):
    barrier = threading.Barrier(count)

    def on_cue(_):
        barrier.wait()
        return call()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(on_cue, range(count)))


def check_one_job_and_one_claim(store):
    hand, _ = hands.create(store, "Test")
    (job_id,) = {job.id for job in at_once(lambda: queue_job(store, hand.id))}
    assert sum(lease is not None for lease in at_once(lambda: leases.claim(store, job_id))) == 1
