from store import jobs, leases, leftovers
from store.files import attempt_folder
from tests.store.checks import let_time_pass, queue_job


def attempt(store, job):
    lease = leases.claim(store, job.id)
    store.files.put(f"{attempt_folder(job.hand_id, job.id, lease.token)}/font.ttf", b"font")
    return lease


def test_the_files_of_lost_attempts_are_swept_and_no_others(store, monkeypatch):
    won, running, cancelled = (queue_job(store) for _ in range(3))
    for job in (won, running, cancelled):
        attempt(store, job)
    let_time_pass(store)
    kept = [attempt(store, won), attempt(store, running)]
    leases.succeed(store, kept[0], 4)
    jobs.cancel(store, cancelled.id)
    others = [f"hands/{won.hand_id}/cache/stage", "hands/of-another-database/cache/stage"]
    for key in others:
        store.files.put(key, b"stage")
    wanted = {*others, *(f"{attempt_folder(k.hand_id, k.job_id, k.token)}/font.ttf" for k in kept)}

    leftovers.clear_recent(store)
    assert len(store.files.names("hands")) == len(wanted) + 1
    monkeypatch.setattr(leftovers, "HANDS_AT_ONCE", 2)
    assert leftovers.clear_after(store, leftovers.clear_after(store, "")) == ""
    assert {f"hands/{name}" for name in store.files.names("hands")} == wanted
