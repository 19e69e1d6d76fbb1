"""What release 0.3.0 wrote. Never make these files again: every later release must open them as they are.

`data.zip` is its data folder after a clean stop, with one hand and a job that the stand-in engine finished.
`answers.json` has that hand's token and what the API said of it, `export.zip` its export, and `sheet.jpg`
the first standard sheet, partly filled with the reference's strokes.
"""

import hashlib
import io
import json
import zipfile
from pathlib import Path

from foundry.intake.storage import from_png
from tests.api.kit import User

FOLDER = Path(__file__).with_name("0.3.0")
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))


def unpack_data(folder):
    with zipfile.ZipFile(FOLDER / "data.zip") as archive:
        archive.extractall(folder)
    return folder


def part_of(old, new):
    """Whether every field of the old answer is in the new one, unchanged."""
    if isinstance(old, dict):
        return all(part_of(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(part_of, old, new))
    return old == new


def inks(export):
    with zipfile.ZipFile(io.BytesIO(export)) as archive:
        return {name: from_png("永", archive.read(name)).digest for name in archive.namelist()}


def check_everything_opens(client):
    """`client` serves the release's data, with the stand-in engine."""
    user = User.of(client, ANSWERS["hand"]["id"], ANSWERS["token"])
    hand, (job,) = user.get(), ANSWERS["hand"]["jobs"]
    assert part_of(ANSWERS["hand"], hand) and part_of(ANSWERS["samples"], user.samples())
    assert (hand["font"]["job"], hand["font"]["out_of_date"]) == (job["id"], False)
    for name, digest in ANSWERS["results"].items():
        assert hashlib.sha256(user.ask("GET", f"/v1/jobs/{job['id']}/{name}").content).hexdigest() == digest
    export = (FOLDER / "export.zip").read_bytes()
    assert inks(user.ask("GET", "/export.zip").content) == inks(export)

    copy = User(client)
    copy.upload(("export.zip", export))
    assert inks(copy.ask("GET", "/export.zip").content) == inks(export)
    assert (copy.get()["written"], copy.get()["doubtful"]) == (hand["written"], hand["doubtful"])

    removed = ANSWERS["sheet"][1]
    user.ask("DELETE", f"/samples/{user.chosen(removed)}")
    assert user.get()["font"]["changed"] == [removed]
    (page,) = user.upload(("sheet.jpg", (FOLDER / "sheet.jpg").read_bytes()))[0]["pages"]
    assert (page["kind"], page["page"], "".join(page["read"])) == (
        "sheet",
        1,
        ANSWERS["sheet"].replace(removed, ""),
    )
    assert [(entry["char"], entry["reason"]) for entry in page["left_out"]] == [(removed, "removed")]
    assert len(user.samples()) == len(ANSWERS["samples"]) - 1
    user.font(user.start(**hand["jobs"][0]["options"]))
