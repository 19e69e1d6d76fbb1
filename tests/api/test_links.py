from xml.etree import ElementTree

from app import access
from tests.api.kit import User


def link(user, **headers):
    answer = user.client.post(f"/v1/hands/{user.id}/link", headers=user.headers | headers)
    return answer.raise_for_status().json()


def test_the_token_is_in_the_fragment_and_a_loopback_link_says_so(user):
    made = link(user)
    assert made["url"] == f"http://127.0.0.1:8000/#hand={user.id}&token={user.token}"
    assert made["local"]
    assert ElementTree.fromstring(made["qr_svg"]).tag == "{http://www.w3.org/2000/svg}svg"


def test_with_lan_the_link_has_the_home_address(user, monkeypatch):
    monkeypatch.setattr(user.client.app.state, "lan", True)
    monkeypatch.setattr(access, "home_addresses", lambda: ["192.168.1.20"])
    made = link(user)
    assert made["url"].startswith("http://192.168.1.20:8000/#hand=") and not made["local"]


def test_behind_a_proxy_the_link_keeps_https(open_client):
    user = User(open_client("http://fonts.example", public_hosts="fonts.example", open=True))
    assert link(user, Origin="https://fonts.example")["url"].startswith("https://fonts.example/#hand=")


def test_another_hands_token_gets_no_link(client, user):
    assert User(client).ask("POST", f"/v1/hands/{user.id}/link").status_code == 404
