"""Input past a limit is refused in a process that has 500 MB, without torch."""

import io
import json
import struct
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from foundry.intake import limits
from tests.intake.paper import saved

CAPPED = """
import json, resource, sys
from pathlib import Path
from foundry.intake.inputs import read_paths
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
found = {path.name: [r.problem.code for r in read_paths([path], 1)] for path in Path(sys.argv[1]).iterdir()}
print(json.dumps([found, "torch" in sys.modules]))
"""


def png_claiming(side):
    png = saved(np.zeros((1, 1), np.uint8), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def zip_of(files, claimed_size=None):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED if claimed_size else zipfile.ZIP_STORED) as archive:
        for name, data in files:
            archive.writestr(name, data)
            archive.filelist[-1].file_size = claimed_size or len(data)
    return file.getvalue()


def pdf_of(pages):
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        document.new_page(100, 100)
    document.save(file)
    return file.getvalue()


def excessive_files():
    """Each is named after the problem that it should give."""
    dot = Image.new("L", (1, 1))
    scan = saved(Image.new("1", (1000, 1000)), "PDF")
    return {
        "too_many_pixels.png": png_claiming(11_000),
        "too_many_pixels.huge.png": png_claiming(100_000),
        "too_many_pixels.pdf": scan.replace(b"/Width 1000\n/Height 1000", b"/Width 90000/Height 9000"),
        "too_many_pages.pdf": pdf_of(limits.MAX_PAGES + 1),
        "too_many_pages.tif": saved(dot, "TIFF", save_all=True, append_images=[dot] * limits.MAX_PAGES),
        "too_many_files.zip": zip_of((f"{n}.png", b"") for n in range(limits.MAX_FILES + 1)),
        "too_many_pictures.zip": zip_of((f"{n}.png", png_claiming(10_000)) for n in range(61)),
        "zip_too_large.zip": zip_of(((f"{n}.png", b"0") for n in range(11)), 100 * 2**20),
        "zip_too_large.nested.zip": zip_of((f"{n}.zip", zip_of([("a.png", b"0")], 2**27)) for n in range(9)),
        "zip_too_deep.zip": zip_of([("a.zip", zip_of([("b.zip", zip_of([("c.png", b"0")]))]))]),
        "file_too_large.zip": zip_of([("a.png", b"0")], limits.MAX_FILE_BYTES + 1),
        "damaged_file.understated.zip": zip_of([("a.png", bytes(2**24))], 100),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_refusals_under_a_memory_cap(tmp_path):
    for name, data in excessive_files().items():
        (tmp_path / name).write_bytes(data)
    with (tmp_path / "file_too_large.jpg").open("wb") as file:
        file.truncate(4 * limits.MAX_FILE_BYTES)
    command = [sys.executable, "-P", "-c", CAPPED, str(tmp_path)]
    done = subprocess.run(command, capture_output=True, check=True, env={"OPENBLAS_NUM_THREADS": "1"})
    found, torch_loaded = json.loads(done.stdout)
    assert found == {path.name: [path.name.split(".")[0]] for path in tmp_path.iterdir()}
    assert not torch_loaded
