"""A stand-in for the pipeline that takes no time, keeps its contract and writes a real, small font.

The font's name steers it. In the folder STANDIN_FOLDER, it waits in its third stage while `NAME.hold`
exists, and notes what it does in `NAME.notes`. Some names fail: see FAILURES.
"""

import errno
import hashlib
import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from foundry.core.errors import InputError
from foundry.core.progress import STAGES
from foundry.intake.storage import to_png

if os.environ.get("STANDIN_CUDA"):
    sys.modules["torch"] = SimpleNamespace(cuda=SimpleNamespace(is_available=lambda: True))

ENGINE = f"{__name__}:make_font"
UNMAKEABLE = "龘"
FAILURES = {
    "raise": ZeroDivisionError("division by zero"),
    "refuse": InputError("no_gpu", "There is no GPU here; choose the CPU."),
    "fill": OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
}


def make_font(samples, options, progress, cache, earlier=None, choices=None):
    folder = Path(os.environ["STANDIN_FOLDER"])

    def note(line):
        with (folder / f"{options.name}.notes").open("a") as log:
            print(line, file=log)

    note(f"pid {os.getpid()}")
    if options.name == "family":
        note(f"grandchild {subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid}")
    print("A stray line of output must not disturb the worker.")
    progress.notice("This is the stand-in.")
    digests = [sample.digest for sample in samples]
    key = hashlib.sha256("".join(digests).encode()).hexdigest()[:16]
    for stage in STAGES:
        progress.advance(stage, 0.0)
        if stage == "glyphs":
            progress.preview(to_png(samples[0]))
            wait_while_held(options.name)
            _fail_if_asked(options.name)
        if not (cache / f"{stage}-{key}").exists():
            time.sleep(float(os.environ.get("STANDIN_STAGE_SECONDS", 0)))
            note(f"computed {stage}")
            (cache / f".{stage}").write_text(key)
            (cache / f".{stage}").replace(cache / f"{stage}-{key}")
        progress.advance(stage, 1.0)
    for stale in cache.iterdir():
        if not stale.name.endswith(key):
            stale.unlink()
    written = dict.fromkeys((sample.char for sample in samples), "written")
    characters = dict.fromkeys(options.also.replace(UNMAKEABLE, ""), "assembled") | written
    return SimpleNamespace(
        ttf=_font(characters, options.name, None),
        woff2=_font(characters, options.name, "woff2"),
        specimen=to_png(samples[0]),
        report={
            "characters": {
                char: {"origin": origin, "from": char, "confidence": 1.0}
                for char, origin in characters.items()
            },
            "left_out": UNMAKEABLE * (UNMAKEABLE in options.also),
            "doubtful": "",
            "suggested": "",
            "samples": [[sample.char, sample.digest] for sample in samples],
            "options": vars(options),
        },
    )


def wait_while_held(name):
    while Path(os.environ["STANDIN_FOLDER"], f"{name}.hold").exists():
        time.sleep(0.05)


def _fail_if_asked(name):
    if name == "die":
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    if name in FAILURES:
        raise FAILURES[name]


def _font(characters, name, flavor):
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    pen.lineTo((500, 800))
    pen.lineTo((900, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "peak"])
    builder.setupCharacterMap({ord(char): "peak" for char in characters})
    builder.setupGlyf(dict.fromkeys([".notdef", "peak"], pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys([".notdef", "peak"], (1000, 100)))
    builder.setupHorizontalHeader(ascent=880, descent=-120)
    builder.setupNameTable({"familyName": name, "styleName": "Regular"}, mac=False)
    builder.setupOS2()
    builder.setupPost()
    builder.font.flavor = flavor
    file = io.BytesIO()
    builder.save(file)
    return file.getvalue()
