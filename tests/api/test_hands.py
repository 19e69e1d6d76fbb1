import io
import zipfile

import pytest

from foundry.core.characters import is_hanzi
from foundry.intake.storage import from_png
from store.tables import Hand
from tests.api.kit import User, is_running, named, until
from worker.sweeper import sweep


def test_a_new_hand_lacks_everything(client, user):
    hand, sheets = user.get(), client.get("/v1/service").json()["sheets"]
    assert (hand["name"], hand["written"], hand["doubtful"], hand["jobs"]) == ("Test", [], [], [])
    assert hand["missing"] == [char for sheet in sheets for char in sheet["characters"] if is_hanzi(char)]
    assert [page["state"] for page in hand["pages"]] == ["missing"] * len(sheets)


def test_pages_show_what_is_left_to_write(client, user):
    first, second, *_ = (sheet["characters"] for sheet in client.get("/v1/service").json()["sheets"])
    user.upload(*map(named, first + second[2:]), named(second[0], doubt="cut_off"))
    hand = user.get()
    assert [page["state"] for page in hand["pages"][:3]] == ["complete", "partial", "missing"]
    assert hand["pages"][1]["missing"] == second[:2]
    assert (hand["doubtful"], hand["missing"][0], hand["needed"]) == ([second[0]], second[1], 0)


def test_the_tally_counts_only_the_sheets_hanzi_in_the_hands_script(client, user):
    user.upload(named("的"), named("們"), named("鼯"), named("，"))
    assert user.get()["sheet_hanzi"] == {"written": 1, "total": 775}
    hand = user.ask("PATCH", json={"script": "traditional"}).json()
    assert (hand["name"], hand["sheet_hanzi"]["written"]) == ("Test", 2)
    first = client.get("/v1/service?script=traditional").json()["sheets"][0]["characters"]
    assert hand["pages"][0]["missing"] == [char for char in first if char not in "的們，"]
    assert user.get(user.fill().start())["options"]["script"] == "traditional"


def test_renaming(user):
    assert user.ask("PATCH", json={"name": " <b>王</b> "}).json()["name"] == user.get()["name"] == "<b>王</b>"
    assert user.ask("PATCH", json={"name": "  "}).status_code == 422


def test_the_demo_hand_is_ready_to_build(client):
    assert User(client, demo=True).get()["needed"] == 0


def test_an_export_uploads_as_the_same_hand(client, user):
    user.upload(
        named("永", 1), named("永", 2), named("永", 3, "blurred"), named("和", 1, "cut_off"), named("/")
    )
    user.ask("PATCH", f"/samples/{user.samples('永')[-1]['id']}", json={"chosen": True})
    user.ask("PATCH", f"/samples/{user.samples('和')[0]['id']}", json={"confirmed": True})
    user.ask("POST", "/characters/U+4E00/samples", json={"strokes": [[[0.1, 0.5], [0.9, 0.5]]]})
    export = user.ask("GET", "/export.zip").content
    assert len(zipfile.ZipFile(io.BytesIO(export)).namelist()) == 6

    copy = User(client)
    copy.upload(("export.zip", export))

    def contents(owner):
        def ink(entry):
            return from_png("永", owner.ask("GET", f"/samples/{entry['id']}/picture.png").content).digest

        return {(s["char"], s["source"], s["usable"], s["chosen"], ink(s)) for s in owner.samples()}

    assert contents(copy) == contents(user)


def test_a_name_stays_text_in_a_header(client):
    header = User(client, '../a"; x=字').ask("GET", "/export.zip").headers["Content-Disposition"]
    assert header == "attachment; filename=\"handfont.zip\"; filename*=UTF-8''_a_%3B%20x%3D%E5%AD%97.zip"


def test_erasing_in_the_middle_of_a_job_leaves_nothing(open_client, standin):
    client = open_client()
    user, data = User(client, "Erase me"), client.store.settings.data
    user.font(user.fill().start())
    job = user.start(standin.hold("erased"))
    user.wait(job, stage="glyphs")

    def traces():
        files = [path for path in data.rglob("*") if path.is_file() and path.suffix != ".lock"]
        marks = (b"Erase me", b"\x89PNG", user.token.encode())
        return [p for p in files if p.parent != data or any(mark in p.read_bytes() for mark in marks)]

    assert traces()
    assert user.ask("DELETE").status_code == 204
    assert [user.ask("GET", path).status_code for path in ("", job)] == [404, 404]
    until(lambda: not any(map(is_running, standin.notes("erased", "pid"))), "the build to end")
    until(lambda: not any(data.glob("scratch/*")), "the scratch folder to go")
    assert traces() == []


@pytest.mark.parametrize(("days", "kept"), [(None, True), (1, False)])
def test_nothing_is_erased_without_a_retention(open_client, days, kept):
    client = open_client(retention_days=days)
    old, recent = User(client), User(client)
    with client.store.database.write() as session:
        session.get(Hand, old.id).changed_at -= 400 * 86_400
    sweep(client.store)
    assert (old.ask("GET").is_success, recent.ask("GET").is_success) == (kept, True)
