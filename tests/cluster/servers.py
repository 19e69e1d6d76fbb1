"""Real Redis, PostgreSQL and SeaweedFS on loopback, and a cluster of handfont processes that uses them."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import httpx
import psycopg
import redis

from store.files import Files
from tests.api.kit import PATIENCE, Program, free_port, handfont, serve, until

PROGRAMS = ("redis-server", "initdb", "postgres", "weed")
PASSWORD = secrets.token_hex(16)


def find(program):
    """Debian keeps PostgreSQL's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(program, path=os.pathsep.join([os.environ["PATH"], *map(str, debian)]))


class Redis(Program):
    def __init__(self, folder, *options):
        self.port = free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        command = [find("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        super().__init__([*command, "--requirepass", PASSWORD, *options], folder / "redis.log", cwd=folder)

    def answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()


class Postgres(Program):
    def __init__(self, folder):
        self.port, home = free_port(), folder / "postgres"
        home.mkdir()
        (home / "password").write_text(PASSWORD)
        options = {"cwd": home}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            folder.chmod(0o711)
            shutil.chown(home, "nobody")
            options["user"] = "nobody"
        setup = ["-D", "data", "-U", "handfont", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8"]
        subprocess.run(
            [find("initdb"), *setup, "--no-locale", "-N"], check=True, capture_output=True, **options
        )
        command = [find("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        super().__init__(command, folder / "postgres.log", **options)

    def url(self, database):
        return f"postgresql://handfont:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def kill(self):
        """As a crash would: no checkpoint, and recovery at the next start."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(PATIENCE)


class S3(Program):
    def __init__(self, folder):
        ports = set()
        while len(ports) < 8:
            ports.add(free_port())
        flags = [
            f"-{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        self.ports = dict(zip(flags, ports, strict=True))
        credentials = [{"accessKey": "handfont", "secretKey": PASSWORD}]
        identities = [{"name": "handfont", "credentials": credentials, "actions": ["Admin"]}]
        (folder / "s3.json").write_text(json.dumps({"identities": identities}))
        (folder / "s3").mkdir()
        self.settings = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.ports['-s3.port']}",
            "AWS_ALLOW_HTTP": "true",
            "AWS_ACCESS_KEY_ID": "handfont",
            "AWS_SECRET_ACCESS_KEY": PASSWORD,
            "AWS_REGION": "us-east-1",
        }
        command = [
            *(find("weed"), "server", "-dir=s3", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-s3", "-s3.ip.bind=127.0.0.1", "-s3.config=s3.json", "-s3.port.iceberg=0"),
            *("-master.telemetry=false", "-master.volumeSizeLimitMB=64", "-master.electionTimeout=1s"),
            *("-volume.max=30", "-volume.minFreeSpace=0"),
            *(f"-filer.localSocket={folder}/filer.sock", f"-s3.localSocket={folder}/s3.sock"),
            *(f"{flag}={port}" for flag, port in self.ports.items()),
        ]
        super().__init__(command, folder / "s3.log", cwd=folder)

    def kill(self):
        super().kill()
        for port in self.ports.values():
            for socket in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                socket.unlink()

    def files(self, url):
        with mock.patch.dict(os.environ, self.settings):
            return Files(url)

    def answers(self):
        httpx.post(f"http://127.0.0.1:{self.ports['-filer.port']}/buckets/fonts/", trust_env=False)
        with suppress(OSError):
            self.files("s3://fonts").put("ready", b"yes")
            return True


@contextmanager
def running_servers():
    with ExitStack() as stack:
        # Not under pytest's own folder, which PostgreSQL's user cannot enter.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="handfont-")))
        servers = SimpleNamespace()
        for kind in (S3, Redis, Postgres):
            server = kind(folder)
            stack.callback(server.kill)
            setattr(servers, kind.__name__.lower(), server)
        for server in vars(servers).values():
            await_answer(server)
        yield servers


def await_answer(server):
    def answers():
        assert server.process.poll() is None, server.output()
        return server.answers()

    until(answers, type(server).__name__)


class Cluster:
    """API processes and workers on a new database and prefix. Each has its own folder."""

    def __init__(self, servers, folder, environment):
        self.folder, self.programs = folder, []
        self.database_url, storage = servers.postgres.new_database(), f"s3://fonts/{secrets.token_hex(4)}"
        self.files = servers.s3.files(storage)
        servers.redis.client.flushall()
        self.environment = servers.s3.settings | {
            "HANDFONT_DATABASE_URL": self.database_url,
            "HANDFONT_BROKER_URL": servers.redis.url,
            "HANDFONT_STORAGE_URL": storage,
            **environment,
        }

    def _next_folder(self, kind):
        return self.folder / f"{kind}{len(self.programs)}"

    def add_api(self):
        self.programs.append(serve(self._next_folder("api"), self.environment))
        return self.programs[-1]

    def add_worker(self, **environment):
        self.programs.append(
            handfont("worker", folder=self._next_folder("worker"), environment=self.environment | environment)
        )
        return self.programs[-1]

    def close(self):
        for program in self.programs:
            program.kill()
