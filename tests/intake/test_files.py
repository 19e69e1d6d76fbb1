"""Files as people save them, and files that cannot be used."""

import io
import zipfile

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from foundry.core.errors import InputError
from foundry.intake.reading import read_character, read_file
from foundry.intake.sheets.template import build_template
from tests.intake.paper import PEN, filled, ink, misread, same_ink, saved, strokes

pillow_heif.register_heif_opener()


def picture(char):
    return 255 - ink(char)[16:-16, 16:-16]


def zipped(files, encoding=None):
    """With `encoding`, names are stored as old tools do, without the UTF-8 flag."""

    class Legacy(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            entry = (Legacy if encoding else zipfile.ZipInfo)(name)
            entry.create_system = 0 if encoding == "gbk" else 3
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def turned(image, orientation, kind="JPEG"):
    exif = Image.Exif()
    exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    image.info["exif"] = exif.tobytes()
    stored = ImageOps.exif_transpose(image)
    exif[0x0112] = orientation
    return saved(stored, kind, exif=exif)


def transparent(image, colour):
    return saved(Image.merge("LA", [Image.new("L", image.size, colour), ImageOps.invert(image)]), "PNG")


FORMS = {
    **{f"EXIF {way}": lambda image, way=way: turned(image, way) for way in range(2, 9)},
    "turned TIFF": lambda image: turned(image, 6, "TIFF"),
    "progressive": lambda image: saved(image.convert("RGB"), progressive=True),
    "CMYK": lambda image: saved(image.convert("CMYK")),
    "transparent": lambda image: transparent(image, 0),
    "white on transparent": lambda image: transparent(image, 255),
    "palette": lambda image: saved(image.convert("RGB").quantize(16), "PNG"),
    "palette with a clear colour": lambda image: saved(image.convert("P"), "PNG", transparency=255),
    "16-bit": lambda image: saved(np.asarray(image).astype(np.uint16) * 250 + 900, "PNG"),
    "light on dark": lambda image: saved(ImageOps.invert(image)),
    "chalk": lambda image: saved((200 - 0.55 * np.asarray(image)).astype(np.uint8)),
    "dim and uneven": lambda image: saved((np.asarray(image) * np.linspace(0.3, 0.6, 224)).astype(np.uint8)),
    "large": lambda image: saved(image.resize((1500, 1500))),
    "small": lambda image: saved(image.resize((96, 96)), "PNG"),
    "framed": lambda image: saved(ImageOps.expand(ImageOps.crop(image, 3), 3), "PNG"),
    **{
        kind: lambda image, kind=kind: saved(image, kind)
        for kind in ("HEIF", "WEBP", "BMP", "TIFF", "GIF", "PDF")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_gives_the_same_ink(form):
    assert misread(read_file("永.JPG", FORMS[form](Image.fromarray(picture("永")))), "永") == ""


def test_marks_around_a_character_go_and_its_dots_stay():
    marked = picture("心").copy()
    cv2.rectangle(marked, (25, 25), (199, 199), 225, 2)  # a guide
    cv2.line(marked, (2, 60), (6, 130), 0, 8)  # a neighbour
    cv2.circle(marked, (190, 20), 3, 0, cv2.FILLED)  # dust
    assert same_ink(read_character("心", saved(marked, "PNG")).ink, ink("心"))


def test_a_fading_tail_keeps_its_length():
    tail = np.full((224, 224), 255, np.uint8)
    tail[108:116, 30:194] = np.interp(np.arange(164), [0, 100, 164], [20, 20, 160])
    found = read_character("一", saved(tail, "PNG")).ink >= 128
    assert found.any(axis=0).sum() >= 162
    assert found[:, 80].sum() == 8


@pytest.mark.parametrize("char", "国一小")
def test_a_picture_cropped_to_the_ink_is_whole(char):
    x, y, width, height = cv2.boundingRect(ink(char))
    sample = read_character(char, saved(255 - ink(char)[y : y + height, x : x + width], "PNG"))
    scale = 224 / max(width, height)
    assert sample.doubt is None
    assert (sample.ink >= 128).sum() == pytest.approx((ink(char) >= 128).sum() * scale**2, rel=0.08)


def test_doubts_and_refusals_of_single_pictures():
    assert read_character("事", saved(picture("事")[:, :130], "PNG")).doubt == "cut_off"
    assert read_character("永", saved(cv2.GaussianBlur(picture("永"), (0, 0), 5))).doubt == "blurred"
    scene = cv2.resize(np.random.default_rng(0).integers(0, 255, (60, 80), np.uint8), (400, 300))
    cases = {
        "blank_picture": np.full((99, 99), 250, np.uint8),
        "too_small": scene[:9, :9],
        "not_a_character": scene,
    }
    for code, pixels in cases.items():
        with pytest.raises(InputError) as error:
            read_character("永", saved(pixels))
        assert error.value.code == code


@pytest.mark.parametrize("kind", ["TIFF", "PDF"])
@pytest.mark.usefixtures("without_free_pages")
def test_several_pages_in_one_file(few, scan, kind):
    pages = [Image.fromarray(page) for page in (scan, np.full((400, 300), 255, np.uint8), filled("山水"))]
    readings = read_file("scan.jpg", saved(pages[0], kind, save_all=True, append_images=pages[1:]))
    assert misread(readings, few + "山水") == ""
    assert readings[1].problem.message.startswith("scan.jpg (picture 2) shows no handwriting")


def test_a_48_megapixel_photo(few, photo):
    assert misread(read_file("big.jpg", saved(cv2.resize(photo, (6000, 8000)))), few) == ""


def annotated(characters):
    """The template with ink annotations, added as an incremental update, as tablet apps do."""
    template = build_template(characters)
    pdf, height = template.pdf, template.layout["pages"][0]["height_mm"]
    notes, width = [], PEN * 13 / 192 * mm
    for cell in template.layout["pages"][0]["cells"]:
        lines = [line * cell["w_mm"] + (cell["x_mm"], cell["y_mm"]) for line in strokes(cell["char"])]
        paths = "".join(
            "[" + " ".join(f"{x * mm:.2f} {(height - y) * mm:.2f}" for x, y in line) + "]" for line in lines
        )
        notes.append(f"<</Subtype/Ink/Rect[0 0 595 842]/C[0 0 0.6]/BS<</W {width:.2f}>>/InkList[{paths}]>>")
    end = pdf.index(b"/Type /Page\n")
    start = pdf.rindex(b"endobj\n", 0, end) + len(b"endobj\n")
    page = pdf[start:end] + f"/Type/Page/Annots[{''.join(notes)}]>>\nendobj\n".encode()
    trailer = pdf[pdf.rindex(b"trailer") : pdf.rindex(b">>")]
    previous = int(pdf.split()[-2])
    table = b"xref\n%d 1\n%010d 00000 n \n" % (int(page.split()[0]), len(pdf))
    return (
        pdf + page + table + trailer + b"/Prev %d>>\nstartxref\n%d\n%%%%EOF\n" % (previous, len(pdf + page))
    )


def test_ink_kept_as_annotations(few):
    pdf = annotated(few)
    assert misread(read_file("sheets.pdf", pdf), few, within=5) == ""  # their lines have square ends
    assert read_file("sheets.pdf", pdf[:-200])[0].problem.code == "damaged_file"


@pytest.mark.parametrize("encoding", [None, "utf-8", "gbk"])
@pytest.mark.parametrize("folder", ["", "我的字/"])
def test_zips_from_any_system(encoding, folder):
    files = {f"{folder}{char}.PNG": saved(picture(char), "PNG") for char in "一时"}
    clutter = {f"__MACOSX/{folder}._一.PNG": b"\0\5", "a/": b"", "a/Thumbs.db": b"x", ".DS_Store": b"x"}
    readings = read_file("hand.zip", zipped(files | clutter, encoding))
    assert [reading.problem for reading in readings] == [None, None]
    assert misread(readings, "一时") == ""


def test_bad_files_cost_nothing_else(photo):
    locked = io.BytesIO()
    canvas = Canvas(locked, encrypt="secret")
    canvas.showPage()
    canvas.save()
    good = saved(picture("永"), "PNG")
    files = {
        "empty_file.jpg": b"",
        "damaged_file.jpg": saved(photo)[:50_000],
        "damaged_file.png": good[:-200],
        "damaged_file.heic": saved(picture("永"), "HEIF")[:-200],
        "damaged_file.pdf": build_template("永").pdf[:9000],
        "damaged_file.zip": zipped({"永.png": good})[:-30],
        "locked_pdf.pdf": locked.getvalue(),
        "unknown_format.doc": b"words",
        "nothing_inside.zip": zipped({}),
    }
    readings = read_file("all.zip", zipped(files | {"inner.zip": zipped({"永.png": good})}))
    problems = {reading.name: reading.problem.code for reading in readings if reading.problem}
    assert problems == {f"all.zip/{name}": name.split(".")[0] for name in files}
    assert misread(readings, "永") == ""


SEEDS = [saved(picture("永"), kind) for kind in ("PNG", "JPEG", "TIFF", "BMP", "WEBP")]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([*SEEDS, zipped({"永.png": SEEDS[0]})]), st.integers(-120, 120), st.binary(max_size=4))
def test_broken_bytes_give_a_sample_or_a_problem(data, at, junk):
    for reading in read_file("永.png", data[:at] + junk + data[at:][len(junk) :]):
        assert bool(reading.samples) != bool(reading.problem)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.integers(1, 700),
    st.integers(1, 700),
    st.integers(1, 9),
    st.sampled_from(["永.png", "x1.png", "-.png"]),
)
@pytest.mark.usefixtures("without_free_pages")
def test_pictures_of_any_shape_give_a_sample_or_a_problem(width, height, grain, name):
    pattern = np.random.default_rng(width).integers(0, 2, (grain, grain), np.uint8) * 255
    (reading,) = read_file(name, saved(cv2.resize(pattern, (width, height), interpolation=0), "PNG"))
    assert bool(reading.samples) != bool(reading.problem)
