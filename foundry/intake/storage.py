"""A sample as a PNG file, dark on white, which reads back exactly."""

import io
import json
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from foundry.core.sample import SIDE, Doubt, Sample, Source
from foundry.intake.problems import Refusal

KEYWORD = "handfont"  # of the text chunk that tells a finished sample from any other picture


def to_png(sample: Sample) -> bytes:
    """The file also records the sample's character, source and doubt."""
    info, file = PngInfo(), io.BytesIO()
    note = {"version": 1, "char": sample.char, "source": sample.source, "doubt": sample.doubt}
    info.add_text(KEYWORD, json.dumps(note))
    Image.fromarray(255 - sample.ink).save(file, "PNG", pnginfo=info)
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


def recorded(info: Mapping[Any, Any]) -> tuple[str, Source, Doubt | None] | None:
    """The character, source and doubt in an opened picture's `info`, if `to_png` wrote it."""
    try:
        note = json.loads(info[KEYWORD][:1000])
        char, source, doubt = note["char"], note["source"], note["doubt"]
    except (KeyError, TypeError, ValueError, RecursionError):
        return None
    valid = isinstance(char, str) and source in get_args(Source) and doubt in (None, *get_args(Doubt))
    return (char, source, doubt) if valid else None
