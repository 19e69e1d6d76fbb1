import io
import re
import zipfile

import numpy as np
import ots
import pytest

from foundry.font.web import web_zip
from foundry.reference import licence
from tests.font.kit import rendered, reopened, shaped


@pytest.fixture(scope="module")
def archive(font):
    return zipfile.ZipFile(io.BytesIO(web_zip(font.ttf)))


@pytest.fixture(scope="module")
def slices(archive):
    """Each slice as a TTF, with the code points that the CSS gives it."""
    found = {}
    for path, ranges in re.findall(r"url\((.+?)\);unicode-range:(.+?)}", archive.read("font.css").decode()):
        spans = ([int(end, 16) for end in span[2:].split("-")] for span in ranges.split(","))
        saved, file = reopened(archive.read(path)), io.BytesIO()
        saved.flavor = None
        saved.save(file)
        found[file.getvalue()] = [code for span in spans for code in range(span[0], span[-1] + 1)]
    return found


def test_the_css_sends_each_character_to_one_slice_that_has_it(font, slices):
    assert sorted(code for codes in slices.values() for code in codes) == sorted(
        reopened(font.ttf).getBestCmap()
    )
    for ttf, codes in slices.items():
        assert reopened(ttf).getBestCmap().keys() >= set(codes)


def test_browsers_accept_every_slice_and_the_licence_comes_along(archive, tmp_path):
    archive.extractall(tmp_path)
    assert {
        ots.sanitize(str(path), capture_output=True).returncode for path in tmp_path.glob("slices/*")
    } == {0}
    assert licence.text() in archive.read("LICENCE.txt").decode()


def test_a_slice_looks_and_sets_like_the_font(font, slices):
    first = next(iter(slices))
    for text in ("我在，我在，“To”", "000"):
        assert shaped(first, text)[1] == shaped(font.ttf, text)[1]
        assert len(set(shaped(first, text)[0])) == len(text)
    light, whole = rendered(first, "谢"), rendered(font.ttf, "谢")
    assert light.sum() == pytest.approx(whole.sum(), rel=0.03)
    assert np.minimum(light, whole).sum() > 0.9 * whole.sum()
