import io
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from fontTools.pens.boundsPen import ControlBoundsPen
from fontTools.svgLib.path import parse_path
from PIL import Image

from app.cli import main
from tests.writing.kit import PROSE, RARE, encoded, font, inks, lines, pdf_text, picture, saved, written

TEXT = f"　　{PROSE * 2}\nsee <a> & (b)\\ {RARE}龘 3.5\f{PROSE}"


@pytest.mark.parametrize("options", [{}, {"vertical": True}, {"paper": "squared", "neatness": 0}], ids=str)
def test_a_pdf_holds_exactly_the_text_and_no_picture(options):
    document = written(TEXT, **options)
    pdf = saved(document, "pdf")
    assert "\r\n".join(pdf_text(pdf)).split("\r\n") == ["　　" + lines(document)[0], *lines(document)[1:]]
    assert b"/Image" not in pdf and pdf == saved(written(TEXT, **options), "pdf")
    if shutil.which("pdftotext"):
        read = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
        assert (read.stdout.decode().split(), read.stderr) == (" ".join(lines(document)).split(), b"")


def test_a_search_finds_a_character_where_its_ink_is():
    document = written(PROSE)
    page = pypdfium2.PdfDocument(saved(document, "pdf"))[0]
    text = page.get_textpage()
    left, bottom, right, top = np.array(text.get_charbox(text.search("天").get_next()[0])) * 25.4 / 72
    ink = dict(inks(document))["天"].mean()
    assert left < ink.real < right < left + 10 and bottom < 297 - ink.imag < top < bottom + 10


def test_a_png_is_300_dpi_and_shows_what_the_pdf_does():
    document = written(PROSE, paper="letter", ink="blue", size=20, page_size="letter")
    png = Image.open(io.BytesIO(saved(document, "png")))
    assert png.size == (2550, 3300) and round(png.info["dpi"][0]) == 300
    png = png.convert("RGB")
    pdf = pypdfium2.PdfDocument(saved(document, "pdf"))[0].render(1).to_pil().convert("RGB")
    ours, theirs = (255.0 - np.array(each.resize((153, 198), Image.BOX)) for each in (png, pdf))
    assert np.corrcoef(ours[..., 0].ravel(), theirs[..., 0].ravel())[0, 1] > 0.95
    red, _, blue = np.array(png)[np.array(png)[..., 0] < 80].mean(axis=0)
    assert blue > red + 80


def test_ink_varies_slightly_with_pressure():
    document = written(PROSE * 4)
    assert 0.01 < document.ink(0).darkness.std() < 0.06
    assert picture(document).min() < 60


def test_an_svg_has_the_same_ink_and_its_text_stays_text():
    document = written(TEXT)
    svg = ElementTree.fromstring(saved(document, "svg"))
    assert svg.get("width") == "210mm" and "<a> & (b)" in svg[0].text
    scale = float(svg.get("viewBox").split()[2]) / 210
    for path, (_, points) in zip(svg[-1], inks(document), strict=True):
        parse_path(path.get("d"), pen := ControlBoundsPen(None))
        x, y = map(float, path.get("transform").removeprefix("translate(").rstrip(")").split())
        box = points.real.min(), points.imag.min(), points.real.max(), points.imag.max()
        np.testing.assert_allclose(np.add(pen.bounds, (x, y, x, y)) / scale, box, atol=0.02)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.ttf").write_bytes(font())
    (tmp_path / "essay.txt").write_text(TEXT, "utf-8")
    return lambda words: (main(["write", *words.split()]), *capsys.readouterr())


def test_the_command_numbers_pages_and_names_what_is_missing_or_left_over(command, tmp_path):
    (tmp_path / "out-3.svg").write_text("from a longer text")
    status, said, warned = command("my.ttf essay.txt -o out.svg --paper Ruled --ink 1b3494")
    assert (status, said) == (0, "Wrote out-1.svg to out-2.svg: 2 pages.\n")
    assert "龘 (U+9F98)" in warned and warned.endswith(": out-3.svg\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("my.ttf essay.txt -o out.jpg", "does not end in .pdf, .png or .svg"),
        ("my.ttf 你好 -o out.pdf", "你好 cannot be opened"),
        ("essay.txt essay.txt -o out.pdf", "essay.txt is not a font"),
        ("my.ttf essay.txt -o out.pdf --paper lined", "choose plain, ruled, letter, squared or a picture"),
        ("my.ttf essay.txt -o out.pdf --paper essay.txt", "essay.txt is not a picture"),
        ("my.ttf essay.txt -o essay.txt/out.pdf", "cannot be written"),
    ],
)
def test_the_command_says_what_is_wrong_and_writes_nothing(command, tmp_path, words, message):
    status, _, warned = command(words)
    assert status == 2 and message in warned
    assert sorted(path.name for path in tmp_path.iterdir()) == ["essay.txt", "my.ttf"]


def test_the_picture_of_the_paper_is_never_overwritten(command, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(blank := encoded(np.full((400, 300), 250, np.uint8), "PDF"))
    assert command("my.ttf essay.txt -o paper.pdf --paper paper.pdf")[0] == 2
    assert (tmp_path / "paper.pdf").read_bytes() == blank


def test_standard_input_is_written_without_torch(command, tmp_path):
    words = [sys.executable, "-P", "-X", "importtime", "-m", "app", "write", "my.ttf", "-", "-o", "out.png"]
    done = subprocess.run(words, input=PROSE.encode(), capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "uharfbuzz" in imported and not imported & {"torch", "numba"}
    assert Image.open(tmp_path / "out.png").size == (2480, 3508)
