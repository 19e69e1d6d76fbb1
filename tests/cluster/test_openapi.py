"""Generated requests, valid or not, must give no 5xx and nothing that the OpenAPI document does not say."""

import json
import subprocess
import sys
from contextlib import closing

from tests.api.kit import Standin, User, zipped
from tests.cluster.servers import Cluster

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,"
    "response_schema_conformance,negative_data_rejection,unsupported_method"
)
# A body with too many items may be refused for its size, before they are counted.
REFUSALS = """[checks.negative_data_rejection]
expected-statuses = [400, 401, 403, 404, 405, 409, 413, 415, 422, 429]
"""
ERASERS = ("erase_hand", "cancel_job", "remove_sample", "remove_page")
# Trying a longer list's bounds takes minutes. tests/api/test_fairness.py sends one item too many to each.
LONGEST_TRIED = 300


def without_long_bounds(schema):
    return {key: value for key, value in schema.items() if key != "maxItems" or value <= LONGEST_TRIED}


def test_schemathesis_finds_nothing(servers, tmp_path):
    """On PostgreSQL, which refuses text that SQLite takes."""
    standin = Standin(tmp_path)
    unlimited = dict.fromkeys(("HANDFONT_COSTLY_PER_MINUTE", "HANDFONT_HAND_JOBS"), 10**6)
    with closing(Cluster(servers, tmp_path, standin.environment | unlimited)) as cluster:
        worker, api = cluster.add_worker(), cluster.add_api()
        user = User(api.client).fill()
        job = user.start()
        user.font(job)
        worker.kill()
        # The stand-in's font cannot be sliced, and each try would cost a reader.
        (font,) = (name for name in cluster.files.names(f"hands/{user.id}") if name.endswith(".ttf"))
        cluster.files.put(f"hands/{user.id}/{font.replace('font.ttf', 'web.zip')}", zipped())
        ids = {"hand_id": user.id, "job_id": job.split("/")[-1], "sample_id": user.samples()[0]["id"]}
        parameters = "".join(f"{name} = {json.dumps(value)}\n" for name, value in ids.items())
        (tmp_path / "schemathesis.toml").write_text(f'[parameters]\n{parameters}code = "U+6C38"\n{REFUSALS}')
        document = api.client.get("/openapi.json").json(object_hook=without_long_bounds)
        (tmp_path / "openapi.json").write_text(json.dumps(document))

        for selection in ("--exclude-operation-id", "--include-operation-id"):  # the erasers go last
            run = subprocess.run(
                [
                    *(sys.executable, "-m", "schemathesis.cli", "run", "openapi.json"),
                    *("--url", str(api.client.base_url)),
                    *("--header", f"Authorization: Bearer {user.token}", "--checks", CHECKS),
                    *("--phases", "coverage,fuzzing", "--max-examples", "10", "--seed", "1"),
                    *("--suppress-health-check", "all", "--request-timeout", "120", "--no-color"),
                    *(word for operation in ERASERS for word in (selection, operation)),
                ],
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
            assert run.returncode == 0, run.stdout + run.stderr

        answered = api.client.get("/metrics").text
        for route in ("/v1/jobs/{job_id}/specimen.png", "/v1/hands/{hand_id}/export.zip"):
            assert f'route="{route}",status="200"' in answered  # so the real ids were used
        assert 'status="5' not in answered
