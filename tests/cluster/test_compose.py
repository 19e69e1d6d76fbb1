"""docker-compose.yml, checked by Compose itself, and its commands run outside containers."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx
import pytest

from tests.api.kit import PATIENCE, ROOT, Program, Standin, User, free_port, until
from tests.cluster.servers import PASSWORD

SECRETS = dict.fromkeys(("POSTGRES_PASSWORD", "REDIS_PASSWORD", "HANDFONT_OPERATOR_KEY"), PASSWORD)


def compose_config(secrets):
    command = ["docker-compose", "--env-file", os.devnull, "--profile", "gpu", "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], **secrets}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services(require):
    require("docker-compose")
    config = compose_config(SECRETS)
    assert config.returncode == 0, config.stderr
    return json.loads(config.stdout.replace("$$", "$"))["services"]


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(services, secret):
    config = compose_config({name: value for name, value in SECRETS.items() if name != secret})
    assert config.returncode != 0 and secret in config.stderr


def test_nothing_is_root_or_unwatched_and_only_the_api_is_published(services):
    assert set(services) == {"api", "worker", "gpu-worker", "postgres", "redis"}
    assert all(
        service["user"] not in ("0", "root") and service["healthcheck"] for service in services.values()
    )
    published = [(name, port["host_ip"]) for name, s in services.items() for port in s.get("ports", [])]
    assert published == [("api", "127.0.0.1")]
    assert [name for name, service in services.items() if "profiles" in service] == ["gpu-worker"]


def test_its_commands_settings_and_health_checks_work(servers, services, tmp_path):
    """Only the addresses and folders differ from the containers'."""
    standin, port = Standin(tmp_path), free_port()
    database = servers.postgres.new_database().rpartition("@")[2]
    places = {
        "postgres:5432/handfont": database,
        "redis:6379": f"127.0.0.1:{servers.redis.port}",
        "/storage": str(tmp_path / "storage"),
    }
    with ExitStack() as stack:
        for name in ("api", "worker"):
            settings = {key: value for key, value in services[name]["environment"].items() if value}
            for there, here in places.items():
                settings = {key: value.replace(there, here) for key, value in settings.items()}
            settings |= standin.environment | {
                "HANDFONT_HOST": "127.0.0.1",
                "HANDFONT_PORT": port,
                "HANDFONT_DATA": tmp_path / name,
                "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            }
            program = Program(services[name]["command"], tmp_path / f"{name}.log", settings)
            stack.callback(program.kill)
            until(
                partial(is_healthy, program, services[name]["healthcheck"]["test"]), f"{name} to be healthy"
            )

        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)
        assert client.post("/v1/hands").status_code == 401
        user = User(client, key=PASSWORD).fill()
        assert user.font(user.start())["name"].getDebugName(1) == "Test"


def is_healthy(program, test):
    assert program.process.poll() is None, program.output()
    command = ["sh", "-c", test[1]] if test[0] == "CMD-SHELL" else test[1:]
    return subprocess.run(command, env=program.environment, capture_output=True).returncode == 0
