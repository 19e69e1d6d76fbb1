"""Make a font from photos, scans or pictures, without a server."""

import argparse
import json
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from app.terminal.arguments import OPTIONS, add_inputs, add_options
from app.terminal.files import FontFiles
from app.terminal.updates import describe_changes, read_font
from foundry.core.ahead import await_loading, load_ahead
from foundry.core.options import Options
from foundry.core.process import dedicate

SHOWN = 40  # characters of a list that are named on the screen; the report has them all


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT.ttf",
        help="the font; OUT.woff2, OUT.specimen.png and OUT.report.json go beside it",
    )
    add_options(parser, *OPTIONS)
    parser.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="CHARACTERS",
        help="use your samples of these characters even though they look doubtful",
    )
    parser.add_argument(
        "--update",
        type=Path,
        metavar="OLD.ttf",
        help="keep this font's glyphs, but for those that new samples clearly improve; needs OLD.report.json",
    )
    parser.add_argument(
        "--web", action="store_true", help="also write OUT.web.zip: the font in slices, with its CSS"
    )


def run(args: argparse.Namespace) -> int:
    options = Options(**{name: getattr(args, name) for name in OPTIONS})
    make(
        args.inputs, FontFiles(args.output, args.web), options, " ".join(args.accept), args.text, args.update
    )
    return 0


def make(
    inputs: Sequence[Path],
    files: FontFiles,
    options: Options,
    accept: str = "",
    text: Path | None = None,
    update: Path | None = None,
) -> None:
    started = time.monotonic()
    files.require_writable()
    dedicate()
    earlier = read_font(update) if update else None

    from app.terminal.bars import Bars

    with Bars(files.preview) as bars:
        from foundry.core.choices import CHOICES_FILE
        from foundry.intake.characters import parse_characters
        from foundry.intake.choices import choices_in_paths
        from foundry.intake.inputs import read_paths, usable_samples
        from foundry.intake.readiness import require_enough
        from foundry.intake.summary import report
        from foundry.intake.texts import read_text
        from foundry.reference import bundled

        accepted = parse_characters(accept)
        if options.device == "cuda":
            load_engine(options)  # a missing GPU is named before the reading, not after it
        load_ahead(lambda: load_engine(options))
        choices = choices_in_paths(inputs)
        pictures = [path for path in inputs if path.name != CHOICES_FILE]
        readings = read_paths(pictures, text=read_text(text) if text else "")
        bars.advance("reading", 1)
        bars.notice("\n".join(report(readings, accepted, options.script)))
        samples = usable_samples(readings, accepted)
        require_enough((sample.char for sample in samples), bundled())

        await_loading()
        from foundry.core.cache import Cache
        from foundry.pipeline import make_font

        checkpoints = files.ttf.with_suffix(".checkpoints") if options.method == "paper" else None
        font = make_font(samples, options, bars, checkpoints, earlier=earlier, choices=choices)
    files.write(font.ttf, font.woff2, font.specimen, json.dumps(font.report, ensure_ascii=False).encode())
    if checkpoints:
        Cache(checkpoints).remove()
    print("\n".join(_summary(files, font.report, time.monotonic() - started)))
    if update:
        print("\n".join(describe_changes(update, font.report["changes"])))


def load_engine(options: Options) -> None:
    from foundry.core.device import choose_device

    choose_device(options.device)
    import_module("foundry.pipeline").load_ahead_of_work()


def _summary(files: FontFiles, report: dict[str, Any], seconds: float) -> list[str]:
    origins = report["counts"]
    lines = [
        f"Wrote {files.ttf} in {seconds:.0f} s: {origins['written']} characters as you wrote them, "
        f"{origins['assembled']} assembled from your parts and {origins['drawn']} drawn in your style.",
        f"Look at {files.specimen}, and open the font to install it.",
    ]
    if doubtful := report["doubtful"]:
        lines.append(f"Worth a second look: {_some(doubtful, files)}")
    if left_out := report.get("left_out"):
        lines.append(
            f"Left out, as they could not be made well; write those that you need: {_some(left_out, files)}"
        )
    if report["suggested"]:
        lines.append(
            f"Writing these would help most (`handfont template --characters`): {report['suggested']}"
        )
    return lines


def _some(characters: str, files: FontFiles) -> str:
    more = len(characters) - SHOWN
    return characters[:SHOWN] + (f" and {more} more in {files.report}" if more > 0 else "")
