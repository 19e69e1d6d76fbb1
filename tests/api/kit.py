"""What the service's tests and benches share: samples, a user of the API, and real processes."""

import io
import os
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx
import numpy as np
import psutil
from fontTools.ttLib import TTFont
from sqlalchemy import update

from foundry.core.options import MIN_SAMPLES
from foundry.core.sample import SIDE, Sample
from foundry.intake.characters import file_name
from foundry.intake.storage import to_png
from foundry.reference import GB2312
from store.tables import ACTIVE, Job
from tests.worker.standin import ENGINE

ROOT = Path(__file__).parents[2]
CHARACTERS = GB2312[:MIN_SAMPLES]
PATIENCE = 120  # seconds; only a failing test waits this long


def sample(char, seed=0, doubt=None):
    ink = np.zeros((SIDE, SIDE), np.uint8)
    for x, y in np.random.default_rng([ord(char), seed]).integers(50, 190, (4, 2)):
        ink[y : y + 8, 50:x] = ink[50:y, x : x + 8] = 255
    return Sample(char, ink, "sheet", doubt)


def named(char, seed=0, doubt=None):
    return file_name(char), to_png(sample(char, seed, doubt))


@cache
def zipped(characters=CHARACTERS, seed=0):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for char in characters:
            archive.writestr(*named(char, seed))
    return file.getvalue()


def until(condition, what="the condition"):
    """Waits for a true value and returns it. A server that is not up yet counts as false.

    It looks ever more seldom, since on a busy machine each look takes time from what it waits for.
    """
    began = time.monotonic()
    while (waited := time.monotonic() - began) < PATIENCE:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(min(0.05 + waited / 5, 0.5))
    raise AssertionError(f"gave up waiting for {what}")


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def cancel_all(database):
    with database.write() as session:
        session.execute(update(Job).where(Job.state.in_(ACTIVE)).values(state="cancelled", lease=None))


class User:
    """Owns one new hand."""

    def __init__(self, client, name="Test", key=None, demo=False):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        created = (
            client.post("/v1/hands", json={"name": name, "demo": demo}, headers=headers)
            .raise_for_status()
            .json()
        )
        self.client, self.id, self.token = client, created["id"], created["token"]

    @classmethod
    def of(cls, client, hand_id, token):
        """The owner of a hand that exists."""
        user = cls.__new__(cls)
        user.client, user.id, user.token = client, hand_id, token
        return user

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    def ask(self, method, path="", **arguments):
        """A path that does not start with /v1 is under the hand."""
        url = path if path.startswith("/v1") else f"/v1/hands/{self.id}{path}"
        return self.client.request(method, url, headers=self.headers, **arguments)

    def get(self, path=""):
        return self.ask("GET", path).raise_for_status().json()

    def upload(self, *files, **query):
        answer = self.ask("POST", "/sheets", files=[("files", file) for file in files], params=query)
        return answer.raise_for_status().json()["files"]

    def fill(self):
        self.upload(("hand.zip", zipped()))
        return self

    def samples(self, char=None):
        return self.get(f"/characters/U+{ord(char):04X}/samples" if char else "/samples")["samples"]

    def set_aside(self):
        return {entry["id"]: entry["set_aside"] for entry in self.get("/samples")["set_aside"]}

    def chosen(self, char):
        return next(entry["id"] for entry in self.samples(char) if entry["chosen"])

    def choose(self, sample_id):
        return self.ask("PATCH", f"/samples/{sample_id}", json={"chosen": True}).raise_for_status().json()

    def pictures(self):
        ids = [entry["id"] for entry in self.samples()]
        return self.ask("POST", "/pictures", json={"ids": ids}).raise_for_status().json()["pictures"]

    def start(self, name=None, **options):
        """The job's path."""
        return (
            self.ask("POST", "/jobs", json={"name": name, **options}).raise_for_status().headers["Location"]
        )

    def wait(self, job, **fields):
        """The job, once it has those fields; with none given, once it has ended."""

        def reached():
            state = self.ask("GET", job).json()
            ended = state.get("state") in ("succeeded", "failed", "cancelled")
            matches = fields.items() <= state.items() if fields else ended
            assert matches or not ended, state
            return matches and state

        return until(reached, f"{job} to reach {fields or 'its end'}")

    def font(self, job):
        self.wait(job, state="succeeded")
        data = self.ask("GET", f"{job}/font.ttf").raise_for_status().content
        font = TTFont(io.BytesIO(data), checkChecksums=2)
        font.ensureDecompiled()
        return font


class Standin:
    """Steers the stand-in engine, and reads its notes."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {"HANDFONT_ENGINE": ENGINE, "STANDIN_FOLDER": str(folder), "PYTHONPATH": str(ROOT)}

    def hold(self, name):
        (self.folder / f"{name}.hold").touch()
        return name

    def release(self, name):
        (self.folder / f"{name}.hold").unlink()

    def reset(self):
        for path in [*self.folder.glob("*.hold"), *self.folder.glob("*.notes")]:
            path.unlink()

    def notes(self, name, kind):
        log = self.folder / f"{name}.notes"
        lines = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
        return [int(value) if value.isdigit() else value for first, value in lines if first == kind]


class Program:
    """A process of ours, with its output in a file."""

    def __init__(self, command, log, environment=None, **options):
        self.command, self.log, self.options = [str(word) for word in command], log, options
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("HANDFONT_", "AWS_"))
        }
        self.environment = inherited | {name: str(value) for name, value in (environment or {}).items()}
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                stdout=log,
                stderr=log,
                stdin=subprocess.DEVNULL,
                env=self.environment,
                **self.options,
            )

    def kill(self):
        self.process.kill()
        self.process.wait()

    def revive(self):
        if self.process.poll() is None:
            psutil.Process(self.process.pid).resume()
        else:
            self.start()

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def output(self):
        return self.log.read_text(errors="replace")


def handfont(*words, folder, environment):
    """Runs the command in `folder`, which is also its data folder."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-P", "-m", "app", *words, "--data", folder]
    return Program(command, folder.with_suffix(".log"), environment, cwd=folder)


def serve(folder, environment):
    """A server on loopback that is ready, with a `client` for it."""
    port = free_port()
    server = handfont("serve", "--port", port, folder=folder, environment=environment)
    server.client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)
    await_ready(server)
    return server


def await_ready(server):
    def ready():
        assert server.process.poll() is None, server.output()
        return server.client.get("/readyz").is_success

    until(ready, "the server")


# Short, so that a dead worker's job comes round soon.
IMPATIENT = {"HANDFONT_LEASE_SECONDS": 3, "HANDFONT_SWEEP_SECONDS": 0.5}


class Midway:
    """A new hand's job, held in its third stage with the first two saved."""

    def __init__(self, client, files, standin, name):
        self.user, self.files, self.standin, self.name = User(client).fill(), files, standin, name
        self.pictures = self.user.pictures()
        self.job = self.user.start(standin.hold(name))
        self.user.wait(self.job, stage="glyphs")
        until(lambda: len(files.names(f"hands/{self.user.id}/cache")) == 2, "two stages to be saved")
        self.child = self.builders()[-1]

    def builders(self):
        return self.standin.notes(self.name, "pid")

    def finish(self):
        """Checks for exactly one valid font, every sample intact, and no stage computed twice."""
        self.standin.release(self.name)
        assert set(self.user.font(self.job).getBestCmap()) == set(map(ord, CHARACTERS))
        used = self.user.get(f"{self.job}/report.json")["samples"]
        assert sorted(used) == sorted([char, sample(char).digest] for char in CHARACTERS)
        assert self.user.pictures() == self.pictures and len(self.user.get()["jobs"]) == 1
        until(lambda: len(self.files.names(f"hands/{self.user.id}/jobs")) == 4, "one set of results")
        computed = self.standin.notes(self.name, "computed")
        assert computed.count("strokes") == computed.count("style") == 1
        return self.user.get(self.job)
