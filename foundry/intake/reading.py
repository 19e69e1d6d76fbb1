"""Any file that a user brings, as samples or as the reason why not."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

from foundry.core.ahead import await_loading
from foundry.core.characters import is_hanzi
from foundry.core.errors import HandfontError
from foundry.core.sample import Sample
from foundry.intake import archives, limits
from foundry.intake.characters import named_character, require_writable
from foundry.intake.ink import Grey
from foundry.intake.pages.result import FreePage
from foundry.intake.pen import Stroke, draw_strokes
from foundry.intake.pictures import Picture, open_pictures
from foundry.intake.problems import Refusal
from foundry.intake.sheets.cells import read_cells
from foundry.intake.sheets.diagnosis import why_no_sheet
from foundry.intake.sheets.editions import is_own_list
from foundry.intake.sheets.register import MIN_SHEET_SIDE, Sheet, find_sheets
from foundry.intake.single import read_single
from foundry.reference import Reference, bundled

_WHOLE_FILE = {"too_many_files", "zip_too_large"}
PAGE_SAMPLES = 4  # from which a picture that is named after a character is a page all the same
MIN_PAGE_SIDE = 400  # pixels; a smaller picture that is named after a hanzi is never a page


@dataclass(frozen=True)
class Reading:
    """What one page or single picture gave.

    `name` is the file's, with the path inside a ZIP and the place inside a PDF or TIFF. `page` is the
    number printed on the sheet, one of `pages`. `empty` holds the characters whose cells are empty.
    `reviewed` is set once the samples' doubts are final, `own_list` on a sheet of the user's characters,
    and `finished` on a file that `storage.to_png` wrote. `free` is set on a page that is none of our sheets.
    """

    name: str
    page: int | None = None
    samples: tuple[Sample, ...] = ()
    empty: str = ""
    problem: HandfontError | None = None
    pages: int | None = None
    reviewed: bool = False
    own_list: bool = False
    finished: bool = False
    free: FreePage | None = None


@dataclass(frozen=True)
class _Item:
    name: str
    content: Picture | Refusal


def read_file(name: str, data: bytes) -> list[Reading]:
    """One Reading for each page or single picture, in order. Bad input is a `problem`, never raised."""
    return read_files([(name, data)])


def read_files(
    files: Iterable[tuple[str, bytes | Refusal]],
    threads: int = 1,
    text: str = "",
    reference: Reference | None = None,
) -> list[Reading]:
    """As `read_file`, for several. Only a few pictures are in memory at a time.

    `text` is what the free pages among them say, if the user has it.
    """
    readings: list[Reading] = []
    pending: deque[Future[list[Reading]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for name, data in files:
            for item in _items(name, data):
                if threads == 1:
                    readings += _read(item, text)
                    continue
                pending.append(pool.submit(_read, item, text))
                if len(pending) > threads:
                    readings += pending.popleft().result()
        for future in pending:
            readings += future.result()
    return _reviewed(readings, reference)


def read_character(char: str, data: bytes) -> Sample:
    """The sample in a picture that is known to show `char`. Raises InputError."""
    require_writable(char)
    name = f"The picture of {char}"
    try:
        if len(data) > limits.MAX_FILE_BYTES:
            raise Refusal("file_too_large")
        picture = open_pictures(data)[0]
        return _reviewed([_single(name, char, picture, picture.load())])[0].samples[0]
    except Refusal as refusal:
        raise refusal.about(name) from refusal


def read_strokes(char: str, strokes: Sequence[Stroke]) -> Sample:
    """The sample that `pen.draw_strokes` gives, reviewed like any other. Raises InputError."""
    return _reviewed([Reading(char, samples=(draw_strokes(char, strokes),))])[0].samples[0]


def warm_up() -> None:
    """Loads what the review needs, so that the first sample does not wait for it."""
    read_strokes("永", [[(0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8), (0.5, 0.1), (0.5, 0.9)]])


def _items(name: str, data: bytes | Refusal) -> Iterator[_Item]:
    """The file's pictures, once their headers show that it is within the limits."""
    try:
        pixels = 0
        for item in _unpack(name, data, archives.Allowance(), 0):
            pixels += item.content.pixels if isinstance(item.content, Picture) else 0
            if pixels > limits.MAX_TOTAL_PIXELS:
                raise Refusal("too_many_pictures")
    except Refusal as refusal:
        return iter([_Item(name, refusal)])
    return _unpack(name, data, archives.Allowance(), 0)


def _unpack(name: str, data: bytes | Refusal, allowance: archives.Allowance, depth: int) -> Iterator[_Item]:
    try:
        if isinstance(data, Refusal):
            raise data
        if len(data) > limits.MAX_FILE_BYTES:
            raise Refusal("file_too_large")
        if not archives.is_zip(data):
            yield from (_Item(name, picture) for picture in open_pictures(data))
        elif depth == limits.MAX_ZIP_DEPTH:
            raise Refusal("zip_too_deep")
        else:
            for path, content in archives.members(data, allowance):
                yield from _unpack(f"{name}/{path}", content, allowance, depth + 1)
    except Refusal as refusal:
        if refusal.code in _WHOLE_FILE:
            raise
        yield _Item(name, refusal)


def _read(item: _Item, text: str) -> list[Reading]:
    picture = item.content
    if isinstance(picture, Refusal):
        return [_refused(item.name, picture)]
    name = f"{item.name} (picture {picture.number})" if picture.number else item.name
    named = None if picture.number else named_character(item.name)
    char = named[0] if named else picture.stored.char if picture.stored else ""
    try:
        grey = picture.load()
        # A name such as 1.jpg may mean a page as well as a character: the markers decide.
        if sheets := find_sheets(grey, thorough=char.isascii()):
            return [_read_sheet(name, grey, sheet) for sheet in sheets]
        if len(char) != 1:
            return [_free_page(name, picture, grey, text)]
        if max(grey.shape) < (MIN_SHEET_SIDE if char.isascii() else MIN_PAGE_SIDE):
            return [_single(name, char, picture, grey)]
        return [_single_or_page(name, char, picture, grey, text)]
    except Refusal as refusal:
        return [_refused(name, refusal)]


def _free_page(name: str, picture: Picture, grey: Grey, text: str) -> Reading:
    await_loading()
    from foundry.intake.pages.reader import read_page  # loads the OCR, which sheets do without

    try:
        page = read_page(picture.load_colour(), text)
    except Refusal as refusal:
        if why := why_no_sheet(grey):
            raise Refusal(why) from refusal
        raise
    return Reading(name, samples=page.samples, reviewed=True, free=page)


def _single_or_page(name: str, char: str, picture: Picture, grey: Grey, text: str) -> Reading:
    """A large picture that is named after a character, as 信.jpg is, may still be a page. 1.jpg often is."""
    single: Reading | Refusal
    try:
        if char.isascii() and (why := why_no_sheet(grey)):
            raise Refusal(why)
        single = _single(name, char, picture, grey)
        if not char.isascii():
            single = _reviewed([single])[0]
            if not single.samples[0].doubt:
                return single
    except Refusal as refusal:
        single = refusal
    with suppress(Refusal):
        if len((page := _free_page(name, picture, grey, text)).samples) >= PAGE_SAMPLES:
            return page
    if isinstance(single, Refusal):
        raise single
    return single


def _refused(name: str, refusal: Refusal) -> Reading:
    return Reading(name, refusal.page, problem=refusal.about(name))


def _single(name: str, char: str, picture: Picture, grey: Grey) -> Reading:
    if picture.stored is None:
        return Reading(name, samples=(read_single(char, grey),))
    if grey.min() > 127:
        raise Refusal("blank_picture")
    sample = Sample(ink=255 - grey, **picture.stored._asdict())
    if sample.char == char:
        return Reading(name, samples=(sample,), reviewed=True, finished=True)
    doubt = None if sample.doubt in ("another_character", "unsure") else sample.doubt
    return Reading(name, samples=(replace(sample, char=char, doubt=doubt, others=""),), finished=True)


def _read_sheet(name: str, grey: Grey, sheet: Sheet | Refusal) -> Reading:
    if isinstance(sheet, Refusal):
        return _refused(name, sheet)
    try:
        samples, empty = read_cells(grey, sheet)
    except Refusal as refusal:
        return _refused(name, refusal)
    problem = None if samples else Refusal("blank_sheet").about(name)
    code = sheet.code
    return Reading(
        name, code.page, tuple(samples), empty, problem, code.pages, own_list=is_own_list(code.characters)
    )


def _reviewed(readings: list[Reading], reference: Reference | None = None) -> list[Reading]:
    """Adds the doubts that take a knowledge of the characters: crossed out, unfinished, another character."""
    unjudged = [
        sample
        for reading in readings
        for sample in reading.samples
        if not reading.reviewed and sample.doubt is None and is_hanzi(sample.char)
    ]
    judged: dict[Sample, Sample] = {}
    if unjudged:
        await_loading()
        from foundry.strokes.doubts import review  # loads torch, which a refusal must not wait for

        judged = dict(zip(unjudged, review(unjudged, reference or bundled()), strict=True))
    return [
        replace(reading, samples=tuple(judged.get(s, s) for s in reading.samples), reviewed=True)
        for reading in readings
    ]
