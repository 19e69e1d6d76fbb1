import gzip
import zipfile

import numpy as np
import pytest

from foundry.core.errors import InputError
from foundry.training import trajectories
from foundry.training.trajectories import read_trajectories

SEVEN = '.SEGMENT DIGIT 0 ? "7"\n.PEN_DOWN\n0 9\n5 9\n2 0\n.PEN_UP\n'


def read(folder, text, name="pen.dat"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return [[stroke[:, :2].tolist() for stroke in each] for each in read_trajectories([folder / name])]


def characters(rng):
    return [
        [rng.integers(-999, 999, (rng.integers(2, 9), 2)).tolist() for _ in range(rng.integers(1, 4))]
        for _ in range(rng.integers(1, 6))
    ]


def unipen(written, rng):
    """The characters in one of the many ways that the format allows."""
    columns = rng.permutation(["X", "Y", "T", "P"][: rng.integers(2, 5)]).tolist()
    lines = [".COMMENT 手写", "12 34", ".HIERARCHY WORD CHARACTER", ".COORD " + " ".join(columns)]
    run, late = 0, []
    for strokes in written:
        if rng.random() < 0.3:
            lines, run, late = [*lines, *late, ".START_SET"], 0, []
        first, body = run, []
        for stroke in strokes:
            points = ({"X": x, "Y": y, "T": 7.5 * at, "P": 1} for at, (x, y) in enumerate(stroke))
            body += [".PEN_DOWN", *(" \t".join(str(point[name]) for name in columns) for point in points)]
            hovers = int(rng.integers(2))
            body += [".PEN_UP", *[" ".join("5" * len(columns))] * hovers, "", ".DT 100"]
            run += 1 + hovers
        spans = rng.choice(
            [f"{first}-{run - 1}", ",".join(map(str, range(first, run))), f"{first}:0-{run - 1}"]
        )
        lines += body
        late += [f'.SEGMENT WORD {first} ? "w"', f'.SEGMENT CHARACTER {spans} OK "a b"']
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n", "\r"]).join(lines + late)


@pytest.mark.parametrize("seed", range(30))
def test_any_unipen_file_gives_back_its_characters(tmp_path, seed):
    rng = np.random.default_rng(seed)
    written = characters(rng)
    text = unipen(written, rng).encode()
    assert read(tmp_path, text) == read(tmp_path, gzip.compress(text), "pen.GZ") == written


def test_damage_anywhere_gives_characters_or_a_message(tmp_path):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(200):
        data = np.frombuffer(unipen(characters(rng), rng).encode(), np.uint8).copy()
        data[rng.integers(len(data), size=2)] = rng.choice(list(b"09-:,.e? \n\0\xff"), 2)
        try:
            assert all(
                np.isfinite(stroke).all() for each in read(tmp_path, data.tobytes()) for stroke in each
            )
        except InputError:
            refused += 1
    assert 20 < refused < 200


def test_omniglot_is_read_from_a_zip_or_a_folder_with_other_files_in_it(tmp_path):
    files = {"a/1.txt": "START\n1.5,-2,0\n3,-4,20\nBREAK\n5,-6,90\nBREAK\n", "README": "START here."}
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
        archive.extractall(tmp_path / "set")
    for name in ("set.zip", "set"):
        (strokes,) = read_trajectories([tmp_path / name])
        assert [stroke.tolist() for stroke in strokes] == [[[1.5, -2, 0], [3, -4, 20]], [[5, -6, 90]]]


def test_a_segment_may_name_part_of_a_stroke_or_only_precede_its_strokes(tmp_path):
    assert read(tmp_path, SEVEN.replace("DIGIT 0", "DIGIT 0:1-0:2")) == [[[[5, 9], [2, 0]]]]
    assert read(tmp_path, SEVEN.replace("DIGIT 0", "DIGIT ?") * 2) == read(tmp_path, SEVEN) * 2


def test_points_may_come_from_an_included_file(tmp_path):
    (tmp_path / "data").mkdir()
    head, points = SEVEN.split("\n", 1)
    with pytest.raises(InputError, match=r"points\.dat, which it includes, was not found"):
        read(tmp_path / "data", f".INCLUDE points.dat\n{head}")
    (tmp_path / "include").mkdir()
    (tmp_path / "include/points.dat").write_text(points)
    assert read(tmp_path / "data", f".INCLUDE points.dat\n{head}") == read(tmp_path, SEVEN)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.dat", SEVEN.replace("5 9", "5 nan"), r"a\.dat, line 4: a point should be 2 numbers"),
        (
            "a.dat",
            SEVEN.replace("DIGIT 0", "DIGIT 0-3"),
            "line 1: .SEGMENT names strokes 0-3, and there are 1",
        ),
        ("a.dat", SEVEN.replace("DIGIT 0", "DIGIT x"), "should name its strokes"),
        ("a.dat", SEVEN.replace("DIGIT 0", "DIGIT 0" + ",0" * 9999), "over 20000 points"),
        ("a.dat", ".COORD X T\n" + SEVEN, "should name X and Y"),
        ("a.txt", "START\n1,2\n", "line 2: a point should be 3 numbers"),
        ("a.txt", "START\n1,2,3\n1,2,4\n", "holds no pen movements"),
        ("a.png", b"\x89PNG\0", "holds no pen movements"),
        ("a.gz", gzip.compress(SEVEN.encode())[:-9], "damaged"),
        ("a.zip", b"PK", "damaged"),
        ("a.gz", gzip.compress(bytes(2 << 20)), "over 1 MB"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, monkeypatch, name, text, message):
    monkeypatch.setattr(trajectories, "MOST_MEGABYTES", 1)
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, name)
