"""The server knows which font is current and whether it is out of date, so every device agrees."""

from tests.api.kit import CHARACTERS, named


def built(user, name=None, **options):
    job = user.start(name, **options)
    return user.wait(job, state="succeeded")["id"]


def cancelled(user, standin, **options):
    job = user.start(standin.hold("cancelled"), **options)
    user.ask("DELETE", job)
    return user.get(job)["id"]


def test_going_back_to_an_earlier_font_lasts(user, standin):
    assert (user.fill().get()["font"], user.get()["last_job"]) == (None, None)
    regular, bold = built(user), built(user, weight=1.4)
    assert user.get()["font"]["job"] == bold
    assert built(user) == regular == user.get()["last_job"]

    last = cancelled(user, standin)
    assert (user.get()["font"]["job"], user.get()["last_job"]) == (regular, last)
    failed = user.wait(user.start("refuse"), state="failed")
    assert (user.get()["font"]["job"], user.get()["last_job"]) == (regular, failed["id"])
    assert user.get(user.start(**failed["options"]))["id"] not in (regular, failed["id"])

    user.ask("DELETE", f"/v1/jobs/{regular}?erase=true")
    assert user.get()["font"]["job"] == bold


def test_any_change_of_samples_outdates_the_font_until_one_is_built(user, standin):
    user.fill().upload(named("永", 1), named("永", 2))
    job, revision = built(user), user.get()["revision"]
    assert user.get()["font"] == {
        "job": job,
        "out_of_date": False,
        "changed": [],
        "written_since": [],
        "mended": [],
    }
    user.upload(named("和", doubt="blurred"))
    assert not user.get()["font"]["out_of_date"] and user.get()["revision"] > revision

    later, earlier = (entry["id"] for entry in user.samples("永"))
    user.choose(earlier)
    assert user.get()["font"]["changed"] == ["永"]
    user.choose(later)
    assert not user.get()["font"]["out_of_date"]

    user.ask("DELETE", f"/samples/{user.chosen(CHARACTERS[0])}")
    user.upload(named("九"))
    cancelled(user, standin)
    changed = sorted(["九", CHARACTERS[0]])
    assert user.get()["font"] == {
        "job": job,
        "out_of_date": True,
        "changed": changed,
        "written_since": ["九"],
        "mended": [],
    }
    built(user)
    assert not user.get()["font"]["out_of_date"]


def test_a_hand_takes_a_fonts_name_only_once_there_is_that_font(user, standin):
    cancelled(user.fill(), standin, rename=True)
    built(user, "Not asked")
    assert user.get()["name"] == "Test"
    built(user, "New", rename=True)
    assert user.get()["name"] == "New"
    built(user, "Not asked", rename=True)
    assert user.get()["name"] == "Not asked"
