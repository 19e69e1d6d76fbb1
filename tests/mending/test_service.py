"""Mending through the API, with the real engine on a small character set."""

import io
import zipfile

import numpy as np

from app.cli import main
from foundry.font.lineage import read_earlier
from foundry.font.retouch import contours_of
from foundry.intake.storage import from_png
from store.backups import restore_backup, write_backup
from store.choices import current
from store.settings import Settings
from store.store import open_store
from tests.api.kit import User
from tests.mending import small
from worker.process import load


def outlines(ttf, report):
    return {char: contours_of(forms[0].outline) for char, forms in read_earlier(ttf, report).glyphs.items()}


def font_of(user):
    job = f"/v1/jobs/{user.get()['font']['job']}"
    return [user.ask("GET", f"{job}/{name}").content for name in ("font.ttf", "report.json")]


def made(user):
    return user.get(f"/v1/jobs/{user.get()['font']['job']}/report.json")["commonest"]


def change(user, char, **body):
    return user.ask("PATCH", f"/glyphs/{char}", json=body).raise_for_status().json()


def judge(user, **body):
    listed = user.ask("POST", "/verdicts", json=body).raise_for_status().json()["glyphs"]
    return {choice["char"]: choice["verdict"] for choice in listed}


def test_choices_reach_the_font_the_export_and_the_backup_and_can_be_undone(owner, server, tmp_path, capsys):
    first, before = owner.get()["font"]["job"], outlines(*font_of(owner))
    passed, picked, touched, flagged = made(owner)[:4]
    assert judge(owner, passed=passed)[passed] == "passed"
    assert not owner.get()["font"]["out_of_date"]
    assert owner.start() == f"/v1/jobs/{first}"

    makings = owner.get(f"/glyphs/{picked}/makings")["makings"]
    offered = [making["forms"][0]["contours"] for making in makings]
    assert len({str(contours) for contours in [*offered, before[picked]]}) == 7
    change(owner, picked, pick=makings[2])
    moved = change(owner, touched, touch={"x": 30})["glyph"]["forms"][0]["contours"]
    assert moved[0][:2] == [before[touched][0][0] + 30, before[touched][0][1]]
    assert judge(owner, flagged=flagged)[flagged] == "flagged"
    assert set(owner.get()["font"]["mended"]) == {picked, touched, flagged}

    assert owner.wait(owner.start(), state="succeeded")["earlier"] == first
    after = outlines(*font_of(owner))
    assert {char for char in before if before[char] != after[char]} == {picked, touched, flagged}
    assert (after[picked], after[touched]) == (offered[2], moved)
    assert not owner.get()["font"]["out_of_date"]
    assert judge(owner)[flagged] is None

    export = owner.ask("GET", "/export.zip").content
    (tmp_path / "hand.zip").write_bytes(export)
    files = tmp_path / "my.ttf", tmp_path / "my.report.json"
    for path, data in zip(files, font_of(owner), strict=True):
        path.write_bytes(data)
    with small.small_charset():
        assert main(["make", str(tmp_path / "hand.zip"), "-o", str(files[0]), "--update", str(files[0])]) == 0
    assert "Every hanzi is that of" in capsys.readouterr().out
    assert outlines(*(path.read_bytes() for path in files)) == after

    other = User(server.client)
    other.upload(("hand.zip", export))
    exports = (
        zipfile.ZipFile(io.BytesIO(each)) for each in (export, other.ask("GET", "/export.zip").content)
    )
    assert len({str(sorted(archive.read("choices.json"))) for archive in exports}) == 1

    write_backup(server.options["cwd"], tmp_path / "backup")
    restore_backup(tmp_path / "backup", tmp_path / "restored", replace=False)
    store = open_store(Settings(data=tmp_path / "restored", database_url=None, storage_url=None))
    assert current(store, owner.id)[0][picked]["glyph"]["forms"][0]["contours"] == offered[2]
    store.database.close()

    for char in (picked, touched):
        undone = owner.ask("POST", f"/glyphs/{char}/undo").json()
        assert undone["pending"] and undone["glyph"]["forms"][0]["contours"] == before[char]
    assert owner.ask("POST", f"/glyphs/{picked}/undo").json()["code"] == "nothing_to_undo"


def test_a_server_loads_the_real_engine_unless_it_is_told_otherwise():
    assert load(Settings.model_fields["engine"].default) is small.pipeline.make_font


def test_what_cannot_be_mended_is_refused_with_its_reason(owner, server):
    char, written = made(owner)[5], owner.samples()[0]["char"]
    glyph = owner.get(f"/glyphs/{char}")["glyph"]
    lines = owner.get(f"/glyphs/{char}")["donors"][glyph["forms"][0]["parts"][0]["char"]]
    assert 500 < max(map(max, lines)) <= 1000
    odd = glyph | {"forms": [{"contours": [[1, 2, 3]]}]}
    refusals = [
        ("GET", "/glyphs/龘", None, "not_in_font"),
        ("GET", f"/glyphs/{written}/makings", None, "as_written"),
        ("PATCH", f"/glyphs/{char}", {"touch": {"scale": 9}}, "invalid_request"),
        ("PATCH", f"/glyphs/{char}", {"pick": odd}, "invalid_request"),
        ("POST", "/verdicts", {"passed": char, "flagged": char}, "invalid_request"),
        ("POST", "/verdicts", {"passed": f"{char}龘"}, "not_in_font"),
    ]
    for method, path, body, code in refusals:
        assert owner.ask(method, path, json=body).json()["code"] == code
    assert char not in judge(owner)
    assert User(server.client).ask("GET", "/glyphs").json()["code"] == "not_ready"


def test_an_erased_speck_goes_from_the_sample_and_can_be_taken_back(owner):
    old = owner.samples()[-1]

    def ink(sample):
        return from_png("永", owner.ask("GET", f"/samples/{sample['id']}/picture.png").content).ink

    y, x = np.argwhere(ink(old) > 200)[0]
    path = f"/samples/{old['id']}/erase"
    assert owner.ask("POST", path, json={"spots": [[0, 0, 0.01]]}).json()["code"] == "nothing_erased"
    new = owner.ask("POST", path, json={"spots": [[x / 256, y / 256, 0.02]]}).raise_for_status().json()
    changed = np.argwhere(ink(new) != ink(old))
    assert new["chosen"] and ink(new)[y, x] == 0 and np.abs(changed - (y, x)).max() <= 5
    assert owner.set_aside()[old["id"]] == "retouched"
    assert old["char"] in owner.get()["font"]["changed"]
    owner.choose(old["id"])
    assert not owner.get()["font"]["changed"]
