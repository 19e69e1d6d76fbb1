import json
import zipfile

import pytest

from app.cli import main
from foundry.core.choices import Choice, Form, Making, Part, Shown
from foundry.core.errors import InputError
from foundry.intake.choices import choices_in_paths

FORM = Form(contours=[[0, 0, 0, 500, 500, 0]], parts=[Part(char="清", strokes=[0, 1, 2])])
GLYPH = Making(forms=[FORM], origin="assembled", confidence=0.5, weight=1, slant=0)


def test_a_glyph_lapses_with_any_change_of_samples_and_a_shunned_part_with_the_last_of_them():
    choice = Choice(samples=["a"], glyph=GLYPH, verdict="passed", shunned=[[0]])
    assert choice.given(["a"]) == choice
    assert choice.given(["b", "a"]) == Choice(samples=["b", "a"], shunned=[[0]])
    assert choice.given(["b"]) == Choice(samples=["b"])


def test_a_flag_and_a_pass_take_each_others_place():
    flagged = Choice().about(Shown(GLYPH, [], False)).passing().flagging()
    assert flagged.is_flagged and not flagged.is_held
    assert flagged.passing() == Choice(glyph=GLYPH, verdict="passed")
    assert Choice(glyph=GLYPH, verdict="picked").passing().is_altered


def test_choices_are_found_in_an_export_however_it_was_unpacked_or_packed_again(tmp_path):
    choice = Choice(glyph=GLYPH, verdict="picked")
    document = json.dumps({"version": 1, "characters": {"请": choice.model_dump()}}, ensure_ascii=False)
    file = tmp_path / "folder" / "hand" / "choices.json"
    file.parent.mkdir(parents=True)
    file.write_text(document, encoding="utf-8-sig")
    with zipfile.ZipFile(tmp_path / "again.zip", "w") as archive:
        archive.writestr("hand/choices.json", document)
    for path in (file, tmp_path / "folder", tmp_path / "again.zip"):
        assert choices_in_paths([tmp_path / "missing", path]) == {"请": choice}
    file.write_text(document[:-5], encoding="utf-8")
    with pytest.raises(InputError, match=r"choices\.json is damaged"):
        choices_in_paths([tmp_path / "folder"])


def test_an_update_without_the_report_stops_before_any_work(tmp_path, capsys):
    (tmp_path / "old.ttf").touch()
    assert main(["make", "none", "-o", str(tmp_path / "new.ttf"), "--update", str(tmp_path / "old.ttf")]) == 2
    assert "old.report.json cannot be read" in capsys.readouterr().err
