from sqlalchemy import update

from store import hands, jobs, leases
from store.tables import Job


def start(store, hand, **options):
    return jobs.start(store, hand.id, options, "1", check=lambda _: None)


def build(store, hand, seconds, **options):
    job = start(store, hand, **options)
    leases.succeed(store, leases.claim(store, job.id), 0)
    with store.database.write() as session:
        session.execute(update(Job).where(Job.id == job.id).values(started_at=0, finished_at=seconds))


def next_seconds(store, hand):
    return jobs.next_build_seconds(store, hand, [watched.job for watched in jobs.of_hand(store, hand.id)])


def test_first_builds_and_rebuilds_are_timed_apart_and_add_up_in_the_queue(store):
    (old, _), (new, _) = hands.create(store, "Old"), hands.create(store, "New")
    build(store, old, 50)
    for weight in (0.8, 1.2, 1.4):
        build(store, old, 7, weight=weight)
    assert (next_seconds(store, old), next_seconds(store, new), jobs.census(store).usual_seconds) == (
        7,
        50,
        50,
    )

    queued = [start(store, new), start(store, old, weight=0.9), start(store, old, seed=1)]
    with store.database.write() as session:  # the clock may not have moved between them
        for place, job in enumerate(queued):
            session.execute(update(Job).where(Job.id == job.id).values(created_at=Job.created_at + place))
    line = jobs.watch(store, {job.id for job in queued})
    assert [(line[job.id].queue_position, line[job.id].eta_seconds) for job in queued] == [
        (1, 50),
        (2, 57),
        (3, 107),
    ]
    assert leases.claim(store, queued[1].id).usual_seconds == 7
