"""Write a text on paper in a font, as a hand would."""

import argparse
import re
import sys
from pathlib import Path
from typing import BinaryIO, cast, get_args

from app.terminal.files import write_all
from foundry.core.errors import InputError
from foundry.intake.limits import MAX_FILE_BYTES
from foundry.intake.problems import printable
from foundry.writing.options import INKS, MAX_SIZE, MIN_SIZE, Format, PageSize, Ruling, WritingOptions

SHOWN = 200  # missing characters that are named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, WritingOptions
    add("font", type=Path, metavar="FONT.ttf", help="yours, or any other font")
    add("text", metavar="TEXT", help="a .txt or .docx file, or - for standard input")
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help="a .pdf, .png or .svg; several pages of the last two become OUT-1.png, OUT-2.png and so on",
    )
    add(
        "--paper",
        default=usual.paper,
        metavar="|".join([*get_args(Ruling), "PICTURE"]),
        help=f"letter is 信纸, squared 作文纸, and PICTURE a photo of yours (default: {usual.paper})",
    )
    add("--page-size", type=str.lower, choices=get_args(PageSize), default=usual.page_size)
    add("--ink", default=usual.ink, metavar="COLOUR", help=f"{', '.join(INKS)}, or such as '#1b3494'")
    add(
        "--size",
        type=float,
        metavar="MM",
        help=f"of a typical character, {MIN_SIZE:g} to {MAX_SIZE:g} (default: to suit the paper)",
    )
    add(
        "--neatness",
        type=float,
        default=usual.neatness,
        metavar="0..1",
        help=f"0 is hurried and 1 careful (default: {usual.neatness})",
    )
    add("--vertical", action="store_true", help="write in columns, from the right")
    add("--no-indent", action="store_true", help="start paragraphs as they are typed")
    add("--seed", type=int, default=usual.seed, metavar="N", help="another number writes it another way")


def run(args: argparse.Namespace) -> int:
    kind = cast(Format, args.output.suffix[1:].lower())
    if kind not in get_args(Format):
        raise InputError("bad_output", f"{args.output} does not end in .pdf, .png or .svg; name it so.")
    printed = args.paper.lower() in get_args(Ruling)
    options = WritingOptions(
        paper=args.paper.lower() if printed else "plain",
        page_size=args.page_size,
        ink=args.ink,
        size=args.size,
        neatness=args.neatness,
        vertical=args.vertical,
        indent=not args.no_indent,
        seed=args.seed,
    )

    from foundry.writing.document import write
    from foundry.writing.files import files, numbered
    from foundry.writing.text import read_text
    from foundry.writing.typeface import Typeface

    if args.text == "-":
        paragraphs = read_text(_all_of(sys.stdin.buffer, "Standard input"), "Standard input")
    else:
        advice = "give a .txt or .docx file, or - for standard input"
        paragraphs = read_text(_read(Path(args.text), advice), printable(args.text))
    typeface = Typeface(_read(args.font, "check the font's path"), printable(str(args.font)))
    paper = None
    if not printed:
        from foundry.writing.photo import Photo

        advice = f"choose {', '.join(get_args(Ruling))} or a picture for --paper"
        paper = Photo(_read(Path(args.paper), advice), args.paper).paper(options)
    document = write(typeface, paragraphs, options, paper)

    count = len(document.pages)
    paths = [args.output.with_name(name) for name in numbered(args.output.stem, args.output.suffix, count)]
    for path in paths:
        if not printed and path.exists() and path.samefile(args.paper):
            raise InputError("would_overwrite", f"{path} is your picture of the paper; choose another name.")
    write_all(zip(paths, files(document, kind), strict=True))
    names = f"{paths[0]} to {paths[-1].name}" if len(paths) > 1 else paths[0]
    print(f"Wrote {names}: {count} page{'s' * (count > 1)}.")
    if paper and not paper.guided:
        lines = "upright lines" if options.vertical else "lines across it"
        print(f"{printable(args.paper)} shows no {lines}, so it was taken for plain paper.", file=sys.stderr)
    if document.missing:
        print(_lacking(document.missing), file=sys.stderr)
    if kind != "pdf" and (older := _older_pages(args.output, paths)):
        print(f"These are left from before, and not part of this text: {', '.join(older)}", file=sys.stderr)
    return 0


def _read(path: Path, advice: str) -> bytes:
    name = printable(str(path))[:200]
    try:
        with path.open("rb") as file:
            return _all_of(file, name)
    except OSError as error:
        raise InputError("missing_file", f"{name} cannot be opened ({error.strerror}); {advice}.") from error


def _all_of(file: BinaryIO, name: str) -> bytes:
    if len(data := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise InputError(
            "file_too_large", f"{name} is larger than {MAX_FILE_BYTES >> 20} MB; give a smaller file."
        )
    return data


def _lacking(missing: str) -> str:
    named = ", ".join(f"{printable(char)} (U+{ord(char):04X})" for char in missing[:SHOWN])
    more = f" and {len(missing) - SHOWN} more" if len(missing) > SHOWN else ""
    return f"The font lacks these, so each leaves a gap to fill in by hand: {named}{more}"


def _older_pages(output: Path, paths: list[Path]) -> list[str]:
    """A longer text's last pages would otherwise pass for this one's."""
    page = re.compile(rf"{re.escape(output.stem)}(-\d+)?{re.escape(output.suffix)}")
    return sorted(
        path.name for path in output.parent.iterdir() if page.fullmatch(path.name) and path not in paths
    )
