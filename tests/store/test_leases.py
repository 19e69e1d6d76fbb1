from sqlalchemy import event

from store import erasures, hands, jobs, leases
from store.files import Files
from store.tables import Erasure
from tests.store.checks import check_one_job_and_one_claim, let_time_pass, queue_job


def test_racing_starts_and_claims_have_one_winner(store):
    check_one_job_and_one_claim(store)


def test_only_the_latest_lease_can_write(store):
    job = queue_job(store)
    old = leases.claim(store, job.id)
    assert not leases.due(store) and leases.renew(store, old)
    let_time_pass(store)
    assert list(leases.due(store)) == [job.id]
    new = leases.claim(store, job.id)

    assert not leases.renew(store, old) and not leases.succeed(store, old, 1)
    assert not leases.fail(store, old, "x", "x") and not leases.hand_back(store, old, crashed=True)
    assert leases.succeed(store, new, 1) and not leases.succeed(store, new, 1)
    won = jobs.watch(store, {job.id})[job.id].job
    assert (won.state, won.lease) == ("succeeded", new.token)


def test_attempts_are_capped_when_workers_keep_dying(store):
    job = queue_job(store)
    for _ in range(2):
        assert leases.claim(store, job.id) and leases.fail_abandoned(store) == []
        let_time_pass(store)
    assert leases.claim(store, job.id) is None
    assert leases.fail_abandoned(store) == [(job.hand_id, job.id)]
    assert jobs.of_hand(store, job.hand_id)[0].job.error_code == "worker_lost"
    assert queue_job(store, job.hand_id).id != job.id


def test_an_erasure_outlasts_an_outage_and_a_late_writer(store, monkeypatch):
    hand, _ = hands.create(store, "Test")
    key = f"hands/{hand.id}/cache/stage"
    store.files.put(key, b"ink")

    def away(*_):
        raise OSError("storage is away")

    with monkeypatch.context() as patch:
        patch.setattr(Files, "erase", away)
        hands.erase(store, hand.id)
    assert store.files.get(key) == b"ink"
    erasures.repeat(store)
    assert store.files.names("hands") == []

    store.files.put(key, b"late")
    let_time_pass(store)
    erasures.repeat(store)
    assert store.files.names("hands") == []
    with store.database.read() as session:
        assert session.query(Erasure).count() == 0


def test_polling_and_claiming_never_scan_the_jobs_table(store):
    hand, _ = hands.create(store, "Test")
    queries = []
    event.listen(store.database.engine, "before_cursor_execute", lambda *call: queries.append(call[2:4]))
    job = queue_job(store, hand.id)
    assert jobs.watch(store, {job.id})[job.id].queue_position == 1
    leases.renew(store, leases.claim(store, next(iter(leases.due(store)))))
    leases.fail_abandoned(store)

    with store.database.engine.connect() as connection:
        plans = [
            step[-1]
            for query, values in list(queries)
            if query.startswith(("SELECT", "UPDATE"))
            for step in connection.exec_driver_sql(f"EXPLAIN QUERY PLAN {query}", values)
        ]
    assert sum("SEARCH jobs" in step for step in plans) > 8
    assert [step for step in plans if "SCAN jobs" in step] == []
