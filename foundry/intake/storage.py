"""A sample as a PNG file, dark on white, which reads back exactly."""

import io
import json
import zlib
from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple, get_args

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from foundry.core.parallel import in_batches
from foundry.core.sample import SIDE, Doubt, Sample, Source
from foundry.intake.characters import is_writable
from foundry.intake.problems import Refusal

KEYWORD = "handfont"  # of the text chunk that tells a finished sample from any other picture
MAX_OTHERS = 8


class Note(NamedTuple):
    """A sample's fields, but for its ink."""

    char: str
    source: Source
    doubt: Doubt | None
    others: str
    score: float


def to_png(sample: Sample) -> bytes:
    """The file also records the sample's character, source and doubt."""
    info, file = PngInfo(), io.BytesIO()
    note: dict[str, object] = {
        "version": 1,
        "char": sample.char,
        "source": sample.source,
        "doubt": sample.doubt,
    }
    if sample.score or sample.others:
        note |= {"others": sample.others, "score": sample.score}
    info.add_text(KEYWORD, json.dumps(note))
    Image.fromarray(255 - sample.ink).save(file, "PNG", pnginfo=info, compress_type=zlib.Z_RLE)
    return file.getvalue()


def from_png(char: str, data: bytes, source: Source = "picture") -> Sample:
    """The ink of a file from `to_png`, with no doubt."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            if image.size == (SIDE, SIDE):
                return Sample(char, 255 - np.asarray(image.convert("L")), source)
    except (OSError, SyntaxError, Image.DecompressionBombError):
        pass
    raise Refusal("damaged_file").about(f"The sample of {char}")


def from_pngs(files: Sequence[tuple[str, bytes, Source]]) -> list[Sample]:
    """`from_png` of each, on every core."""
    return in_batches(lambda batch: list(starmap(from_png, batch)), files)


def recorded(info: Mapping[Any, Any]) -> Note | None:
    """What an opened picture's `info` says of its sample, if `to_png` wrote it."""
    try:
        fields = json.loads(info[KEYWORD][:1000])
        note = Note(
            fields["char"],
            fields["source"],
            fields["doubt"],
            fields.get("others", ""),
            fields.get("score", 0.0),
        )
        valid = (
            isinstance(note.char, str)
            and isinstance(note.others, str)
            and len(note.others) <= MAX_OTHERS
            and all(map(is_writable, [note.char, *note.others]))
            and note.source in get_args(Source)
            and note.doubt in (None, *get_args(Doubt))
            and 0 <= note.score <= 1
        )
    except (KeyError, TypeError, ValueError, RecursionError):
        return None
    return note if valid else None
