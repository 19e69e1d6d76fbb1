"""Each fault strikes in the middle of a job, on real servers."""

import json
import os
import signal
from contextlib import closing

import psycopg
import pytest

from tests.api.kit import IMPATIENT, Midway, Standin, User, await_ready, is_running, until
from tests.cluster.servers import PASSWORD, Cluster, await_answer


@pytest.fixture(scope="module")
def shared_cluster(servers, tmp_path_factory):
    standin = Standin(tmp_path_factory.mktemp("standin"))
    with closing(Cluster(servers, standin.folder, standin.environment | IMPATIENT)) as cluster:
        cluster.standin, cluster.worker, cluster.api = standin, cluster.add_worker(), cluster.add_api()
        yield cluster


@pytest.fixture
def cluster(servers, shared_cluster):
    """A test that fails may leave any process frozen or dead, and a job held."""
    yield shared_cluster
    shared_cluster.standin.reset()
    for server in (servers.postgres, servers.redis):
        server.revive()
        await_answer(server)
    for program in shared_cluster.programs:
        if program in (shared_cluster.worker, shared_cluster.api):
            program.revive()
        else:
            program.kill()
    await_ready(shared_cluster.api)


@pytest.fixture
def midway(cluster, request):
    return Midway(cluster.api.client, cluster.files, cluster.standin, request.node.name[5:60])


def events(program, job):
    records = [json.loads(line) for line in program.output().splitlines() if line.startswith("{")]
    return [record["message"] for record in records if job.endswith(record.get("job", "none"))]


def test_worker_killed(cluster, midway):
    cluster.worker.kill()
    until(lambda: not is_running(midway.child), "the build to die with its worker")
    cluster.worker = cluster.add_worker()  # in a folder of its own, so it resumes from S3
    assert midway.finish()["attempts"] >= 2


def test_child_killed(midway):
    os.kill(midway.child, signal.SIGKILL)
    assert midway.finish()["attempts"] >= 2


def test_api_killed(cluster, midway):
    cluster.api.kill()
    cluster.api.start()
    await_ready(cluster.api)
    midway.finish()


def test_redis_restarted_empty(servers, cluster, midway):
    waiting = User(cluster.api.client).fill()
    lost = waiting.start("lost")
    servers.redis.kill()
    assert cluster.api.client.get("/readyz").status_code == 503
    unsent = waiting.start("unsent")
    servers.redis.start()
    await_answer(servers.redis)
    midway.finish()
    for job in (lost, unsent):
        waiting.font(job)
        assert events(cluster.worker, job).count("job succeeded") <= 1


def test_postgresql_restarted(servers, cluster, midway):
    servers.postgres.kill()
    assert midway.user.ask("GET", midway.job).json()["code"] == "unavailable"
    assert [cluster.api.client.get(path).status_code for path in ("/healthz", "/readyz")] == [200, 503]
    until(lambda: "heartbeat failed" in events(cluster.worker, midway.job), "the worker to notice")
    servers.postgres.start()
    await_answer(servers.postgres)
    midway.finish()


def test_worker_frozen_past_its_lease(cluster, midway):
    frozen, family = cluster.worker, (cluster.worker.process.pid, midway.child)
    for pid in family:
        os.kill(pid, signal.SIGSTOP)
    cluster.worker = cluster.add_worker()
    finished = midway.finish()
    results = cluster.files.names(f"hands/{midway.user.id}/jobs")

    for pid in reversed(family):
        os.kill(pid, signal.SIGCONT)
    until(lambda: "lease lost" in events(frozen, midway.job), "the woken worker to give up")
    assert frozen.stop() == 0
    assert "job succeeded" not in events(frozen, midway.job)
    assert midway.user.get(midway.job) == finished
    assert cluster.files.names(f"hands/{midway.user.id}/jobs") == results


def test_worker_told_to_stop(cluster, midway):
    attempts = midway.user.get(midway.job)["attempts"]
    assert cluster.worker.stop() == 0
    state = midway.user.get(midway.job)
    assert (state["state"], state["attempts"], is_running(midway.child)) == ("queued", attempts - 1, False)
    cluster.worker.start()
    midway.finish()


def test_hand_erased(cluster, midway):
    assert midway.user.ask("DELETE").status_code == 204
    until(lambda: not is_running(midway.child), "the build to end")
    assert cluster.files.names(f"hands/{midway.user.id}") == []
    with psycopg.connect(cluster.database_url) as connection:
        for table, column in (("hands", "id"), ("samples", "hand_id"), ("jobs", "hand_id")):
            assert not connection.execute(
                f"SELECT 1 FROM {table} WHERE {column} = %s", [midway.user.id]
            ).rowcount


def test_job_cancelled(midway):
    midway.user.ask("DELETE", midway.job)
    until(lambda: not is_running(midway.child), "the build to end")
    assert midway.user.get(midway.job)["state"] == "cancelled"


@pytest.mark.parametrize(("name", "code"), [("die", "crashed"), ("fill", "disk_full")])
def test_a_hopeless_job_fails_and_the_next_one_runs(cluster, name, code):
    user = User(cluster.api.client).fill()
    hopeless, following = user.start(name), user.start()
    assert user.wait(hopeless, state="failed")["error"]["code"] == code
    user.font(following)


def test_a_cuda_job_reaches_the_worker_that_has_it_or_is_refused(cluster):
    user = User(cluster.api.client).fill()
    assert user.ask("POST", "/jobs", json={"device": "cuda"}).json()["code"] == "no_cuda"
    gpu = cluster.add_worker(STANDIN_CUDA=1)
    until(
        lambda: user.ask("POST", "/jobs", json={"device": "cuda"}).is_success, "the new worker to offer CUDA"
    )
    for seed in range(3):
        job = user.start(device="cuda", seed=seed)
        until(lambda job=job: "job succeeded" in events(gpu, job), "the job to run there")
        assert events(cluster.worker, job) == []
    assert gpu.stop() == 0


def test_logs_and_tables_hold_no_secret(cluster):
    user = User(cluster.api.client).fill()
    job = user.start()
    user.font(job)
    until(lambda: "job succeeded" in events(cluster.worker, job), "the worker's log line")
    assert events(cluster.api, job) == ["job queued"]
    with psycopg.connect(cluster.database_url) as connection:
        rows = str(connection.execute("SELECT * FROM hands").fetchall())
    for text in (rows, *(program.output() for program in cluster.programs)):
        assert user.token not in text and PASSWORD not in text
