"""The service under load. Run `python -m lab.timings.service [PART...]` from a checkout, with the dev extra.

start    from the command to the first answer of /readyz
font     a font by the command line and by the API in turn, its preview, and a rebuild; from --photos, or else
         from the demo hand
polling  200 clients poll while a font is built and sheets are uploaded, embedded and as a cluster
table    a poll's time with 100 and with 100,000 jobs in the table
kills    100 short jobs on 4 workers, with one killed every 3 seconds

The last three need redis-server, PostgreSQL and SeaweedFS's `weed` on the PATH.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import psutil
from sqlalchemy import insert, text

from store.database import Database
from store.tables import Job, new_id
from tests.api.kit import CHARACTERS, Standin, User, serve
from tests.api.pages import filled_sheet
from tests.cluster.servers import Cluster, running_servers

CLIENTS, POLL_SECONDS, LOAD_SECONDS = 200, 1.0, 30
FONT_ROUNDS = 2
JOBS, KILL_SECONDS = 100, 3
CROSS = [[[0.1, 0.5], [0.9, 0.46]], [[0.5, 0.08], [0.5, 0.92]]]


@contextmanager
def service(servers, environment):
    """A client of the embedded server, or, given servers, of a cluster with one worker; and its database."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if servers is None:
            server = serve(folder / "data", environment)
            try:
                yield server, f"sqlite:///{folder}/data/handfont.db"
            finally:
                server.stop()
        else:
            with closing(Cluster(servers, folder, environment)) as cluster:
                cluster.add_worker()
                yield cluster.add_api(), cluster.database_url


def percentiles(seconds):
    return "p50 {:.1f} ms, p99 {:.1f} ms".format(*np.percentile(seconds, [50, 99]) * 1000)


def start():
    times = []
    for _ in range(5):
        began = time.perf_counter()
        with service(None, {}) as (server, _):
            times.append(
                (time.perf_counter() - began, sum(psutil.Process(server.process.pid).cpu_times()[:2]))
            )
    print("start: ready in {:.2f} s, with {:.2f} s of CPU (medians of 5)".format(*np.median(times, axis=0)))


def font(photos):
    """Each round has a new server, so that its readers are as cold as a user's."""
    with service(None, {}) as (server, _), tempfile.TemporaryDirectory() as folder:
        files = sorted(photos.iterdir()) if photos else [Path(folder, "hand.zip")]
        if not photos:
            files[0].write_bytes(User(server.client, demo=True).ask("GET", "/export.zip").content)
        began = time.perf_counter()
        command = [sys.executable, "-m", "app", "make", *files, "-o", Path(folder, "font.ttf")]
        subprocess.run(command, check=True, capture_output=True)
        by_command = time.perf_counter() - began

        began, user = time.perf_counter(), User(server.client)
        user.upload(*((file.name, file.read_bytes()) for file in files))
        preview, first, _ = build(user)
        by_api = time.perf_counter() - began
        user.ask("POST", "/characters/十/samples", json={"strokes": CROSS}).raise_for_status()
        second = build(user)[1]
    print(
        f"font: command line {by_command:.1f} s, API {by_api:.1f} s; the job {first:.1f} s, "
        f"its preview at {preview:.1f} s; a rebuild with one new sample {second:.1f} s"
    )


def build(user, **options):
    """Seconds to the preview and to the downloaded font, and the job."""
    began, job, preview = time.perf_counter(), user.start(**options), float("inf")
    while (state := user.get(job))["state"] in ("queued", "running"):
        if state["has_preview"]:
            preview = min(preview, time.perf_counter() - began)
        time.sleep(0.1)
    user.ask("GET", f"{job}/font.ttf").raise_for_status()
    return preview, time.perf_counter() - began, job


async def poll(port, request, outcomes, times):
    """A bare client, to leave the cores to the server. Time counts from when each poll was due."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    first = time.perf_counter() + 1 + random.random() * POLL_SECONDS
    for due in np.arange(first, first + LOAD_SECONDS, POLL_SECONDS):
        await asyncio.sleep(due - time.perf_counter())
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
        times.append(time.perf_counter() - due)
        outcomes[json.loads(body).get("state", "error")] += 1
    writer.close()


def polling(servers):
    for label, backing in (("embedded", None), ("cluster", servers)):
        with service(backing, {}) as (server, _):
            builder, uploader = User(server.client, demo=True), User(server.client)
            characters = "".join(uploader.get("/v1/service")["sheets"][0]["characters"])
            page = "page.jpg", filled_sheet(server.client, characters, characters, pixels_per_mm=14)
            uploader.upload(page)
            job, done, pages = builder.start(), threading.Event(), []

            def upload(uploader=uploader, page=page, done=done, pages=pages):
                while not done.is_set():
                    pages.append(uploader.upload(page)[0]["pages"][0]["problem"])

            thread = threading.Thread(target=upload)
            thread.start()
            request = (
                f"GET {job} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {builder.token}\r\n\r\n"
            )
            outcomes, times = asyncio.run(crowd(server.client.base_url.port, request.encode()))
            done.set()
            thread.join()
            print(
                f"polling, {label}: {percentiles(times)}; answers {dict(outcomes)}; "
                f"{pages.count(None)} of {len(pages)} uploaded pages read"
            )


async def crowd(port, request):
    outcomes, times = Counter(), []
    await asyncio.gather(*(poll(port, request, outcomes, times) for _ in range(CLIENTS)))
    return outcomes, times


def table(servers):
    """Both sizes run side by side and are polled in turn, so that other load falls on both alike."""
    for label, backing in (("SQLite", None), ("PostgreSQL", servers)):
        with queued_behind(backing, 100) as small, queued_behind(backing, 100_000) as large:
            times = np.array([[small(), large()] for _ in range(1000)])
        print(f"table, {label}: 100 jobs {percentiles(times[:, 0])}; 100,000 jobs {percentiles(times[:, 1])}")


@contextmanager
def queued_behind(servers, count):
    """Times a poll of a queued job, the costliest kind, in a table of `count` jobs."""
    with tempfile.TemporaryDirectory() as folder:
        standin = Standin(Path(folder))
        with service(servers, standin.environment) as (server, url):
            user, other = User(server.client).fill(), User(server.client)
            user.wait(user.start(standin.hold("first")), stage="glyphs")
            job = user.start("second")
            row = {
                "hand_id": other.id,
                "fingerprint": "",
                "options": {},
                "sample_ids": [],
                "state": "succeeded",
            }
            rows = [
                row | {"id": new_id(), "created_at": n, "started_at": n, "finished_at": n + 60}
                for n in range(count - 2)
            ]
            with Database(url).write() as session:
                session.execute(insert(Job), rows)
                session.execute(
                    text("ANALYZE" if servers else "SELECT 1")
                )  # autovacuum would, within a minute

            def timed():
                began = time.perf_counter()
                assert user.get(job)["queue_position"] == 1
                return time.perf_counter() - began

            yield timed


def kills(servers):
    with tempfile.TemporaryDirectory() as folder:
        standin = Standin(Path(folder))
        settings = {
            "HANDFONT_LEASE_SECONDS": 5,
            "HANDFONT_COSTLY_PER_MINUTE": 1000,
            "STANDIN_STAGE_SECONDS": 0.1,
        }
        with closing(Cluster(servers, Path(folder), standin.environment | settings)) as cluster:
            client = cluster.add_api().client
            users = [User(client).fill() for _ in range(JOBS)]
            jobs = [user.start(f"job{number}") for number, user in enumerate(users)]
            workers = [cluster.add_worker() for _ in range(4)]
            began, killed = time.perf_counter(), 0
            while any(
                f'{{state="{state}"}} 0.0' not in client.get("/metrics").text
                for state in ("queued", "running")
            ):
                time.sleep(KILL_SECONDS)
                workers[killed % 4].kill()
                workers[killed % 4].start()
                killed += 1
            seconds = time.perf_counter() - began
            states = [user.get(job) for user, job in zip(users, jobs, strict=True)]
            fonts = sum(
                state["state"] == "succeeded" and len(user.font(job).getBestCmap()) == len(CHARACTERS)
                for user, job, state in zip(users, jobs, states, strict=True)
            )
            lines = [line for worker in workers for line in worker.output().splitlines()]
            commits = Counter(json.loads(line)["job"] for line in lines if '"job succeeded"' in line)
            stored = Counter(len(cluster.files.names(f"hands/{user.id}/jobs")) / 4 for user in users)
            print(
                f"kills: {fonts} of {JOBS} valid fonts in {seconds:.0f} s; {killed} kills; "
                f"{sum(state['attempts'] > 1 for state in states)} jobs retried; "
                f"{sum(count > 1 for count in commits.values())} committed twice; "
                f"{stored[1]} with exactly one set of results in storage"
            )


def main():
    loads = {"polling": polling, "table": table, "kills": kills}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["start", "font", *loads], metavar="PART")
    parser.add_argument("--photos", type=Path, metavar="DIR")
    args = parser.parse_args()
    parts = args.parts
    if "start" in parts:
        start()
    for _ in range(FONT_ROUNDS if "font" in parts else 0):
        font(args.photos)
    if chosen := [load for name, load in loads.items() if name in parts]:
        with running_servers() as servers:
            for load in chosen:
                load(servers)


if __name__ == "__main__":
    main()
