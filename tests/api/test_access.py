"""Who gets in. Other addresses are only ever settings here: nothing binds a port."""

import argparse
import socket
from types import SimpleNamespace

import cv2
import numpy as np
import psutil
import pytest

from app import api
from app.access import Access
from app.commands import serve
from app.startup import read_settings
from foundry.core.errors import InputError
from store.settings import Settings
from tests.api.kit import User

KEY = "a-key-of-enough-length"


def code(answer):
    assert answer.headers["Content-Type"] == "application/problem+json"
    assert answer.json()["status"] == answer.status_code
    return answer.status_code, answer.json()["code"]


def test_every_request_about_a_hand_or_job_needs_its_own_token(client, user):
    job = user.fill().start()
    user.font(job)
    ids = {
        "hand_id": user.id,
        "job_id": job.split("/")[-1],
        "sample_id": user.samples()[0]["id"],
        "code": "永",
        "page_id": "0" * 32,
    }
    stranger, before = User(client), user.get()
    private = {path: methods for path, methods in client.app.openapi()["paths"].items() if "_id}" in path}
    assert len(private) > 12
    for path, methods in private.items():
        for method in methods:
            url = path.format(**ids)
            assert code(client.request(method, url)) == (401, "token_needed")
            assert code(stranger.ask(method, url)) == (404, "not_found")
            if "sample_id" in path:
                borrowed = path.format(**ids | {"hand_id": stranger.id})
                body = {"spots": [[0.5, 0.5, 0.05]]} if path.endswith("erase") else {}
                assert code(stranger.ask(method, borrowed, json=body)) == (404, "not_found")
    assert user.get() == before
    assert code(user.ask("GET", "/v1/jobs/nonsense")) == (404, "not_found")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:3000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_page_from_another_origin_is_refused(client, headers):
    for method, path in (("POST", "/v1/hands"), ("GET", "/v1/template.pdf"), ("OPTIONS", "/v1/hands")):
        answer = client.request(method, path, headers=headers)
        assert code(answer) == (403, "other_origin")
        assert "Access-Control-Allow-Origin" not in answer.headers


def test_a_local_server_answers_only_to_local_names(client):
    def create(host):
        return client.post("/v1/hands", headers={"Host": host, "Origin": f"http://{host}"})

    assert all(create(host).is_success for host in ("localhost:8000", "127.0.0.1:8000", "[::1]:8000"))
    assert code(create("rebound.example:8000")) == (403, "unknown_host")


@pytest.mark.parametrize(
    ("settings", "needs_key"),
    [
        ({}, False),
        ({"host": "::1"}, False),
        ({"host": "0.0.0.0"}, True),
        ({"host": "192.168.1.20"}, True),
        ({"public_hosts": "fonts.example.org"}, True),
        ({"host": "0.0.0.0", "open": True}, False),
        ({"operator_key": KEY}, True),
    ],
)
def test_beyond_loopback_a_key_is_needed(tmp_path, settings, needs_key):
    access = Access.of(Settings(data=tmp_path, **settings))
    assert access.key_needed is needs_key
    assert access == Access.of(Settings(data=tmp_path, **settings))


def test_the_key_guards_new_hands_and_metrics(open_client):
    client = open_client(host="0.0.0.0", operator_key=KEY)
    assert client.get("/v1/service").json()["key_needed"]
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        assert code(client.post("/v1/hands", headers=headers)) == (401, "key_needed")
        assert code(client.get("/metrics", headers=headers)) == (401, "key_needed")
    assert User(client, key=KEY).get()["written"] == []
    metrics = client.get("/metrics", headers={"Authorization": f"Bearer {KEY}"}).text
    assert 'handfont_requests_total{method="POST",route="/v1/hands",status="201"} 1.0' in metrics
    assert 'handfont_jobs{state="queued"} 0.0' in metrics


def test_an_open_server_still_guards_its_metrics(open_client):
    client = open_client(host="0.0.0.0", open=True)
    assert client.post("/v1/hands").status_code == 201
    assert code(client.get("/metrics")) == (401, "key_needed")


def test_lan_prints_a_link_and_a_qr_code_with_the_key(tmp_path, monkeypatch):
    network = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "10.0.0.7"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in network.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(network, SimpleNamespace(isup=True)))
    settings = serve.settings_for(argparse.Namespace(host=None, port=None, data=tmp_path, lan=True))
    key = Access.of(settings).key
    link = f"http://10.0.0.7:8000/#key={key}"

    greeting = serve.greeting(settings, 8000, lan=True)
    assert settings.host == "0.0.0.0" and f"open {link}" in greeting
    assert read_qr_code(greeting) == link
    assert key not in serve.greeting(settings, 8000, lan=False)


def read_qr_code(text):
    halves = {" ": (0, 0), "▀": (255, 0), "▄": (0, 255), "█": (255, 255)}
    rows = [[halves[char] for char in line] for line in text.splitlines() if line.startswith(("█", "▀"))]
    modules = np.concatenate(np.array(rows, np.uint8).transpose(0, 2, 1))
    return cv2.QRCodeDetectorAruco().detectAndDecode(np.kron(modules, np.ones((8, 8), np.uint8)))[0]


def test_a_weak_key_is_refused_without_showing_it():
    with pytest.raises(InputError, match="HANDFONT_OPERATOR_KEY") as refusal:
        read_settings(operator_key="hunter2")
    assert "hunter2" not in str(refusal.value)


def test_the_page_is_served_under_a_strict_policy(open_client, tmp_path, monkeypatch):
    (tmp_path / "index.html").write_text("<title>page</title>")
    (tmp_path / "main.js").write_text("")
    monkeypatch.setattr(api, "PAGE", tmp_path)
    client = open_client()
    page = client.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert page.text == "<title>page</title>"
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self'; img-src 'self' blob:; font-src 'self' blob:;")
    assert client.get("/main.js").headers["Content-Type"].startswith("text/javascript")
    assert code(client.get("/nothing")) == code(client.post("/v1/nothing")) == (404, "not_found")
    assert code(client.put("/v1/hands")) == (405, "method_not_allowed")
