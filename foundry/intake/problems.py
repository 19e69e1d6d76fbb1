"""Why a file or a page could not be read, and what to do about it."""

from foundry.core.errors import InputError
from foundry.intake import limits

_SPLIT = "split it into smaller ones"
MESSAGES = {
    "missing_file": "does not exist; check the path",
    "unreadable_file": "cannot be opened; check that you are allowed to read it",
    "empty_file": "is empty (0 bytes); copy or send it again",
    "nothing_inside": "holds no pictures or PDFs; put your photos or scans in it",
    "unknown_format": "is not a picture, PDF or ZIP; save it as JPEG, PNG or PDF",
    "damaged_file": "is truncated or damaged; copy or send the original again",
    "locked_pdf": "is locked with a password; save a copy without one",
    "locked_zip": "is locked with a password; zip the files again without one",
    "zip_method": "is compressed in a way that cannot be read; zip it again with the standard method",
    "no_handwriting": (
        "shows no handwriting; photograph a page of handwritten Chinese or a printed sheet, "
        "or name a picture of one character after it, like 永.png"
    ),
    "only_print": "shows only printed text; photograph a page written by hand",
    "not_a_character": "is neither a handfont sheet nor one character; crop it to the character alone",
    "partial_sheet": (
        "shows only part of a sheet; photograph it flat and whole, "
        "with the black strips at its top and bottom uncovered"
    ),
    "streaked": (
        "has streaks or smears in the black strips at its top and bottom; "
        "box its characters by hand in the web page, or print it again with a clean printer"
    ),
    "newer_sheet": "was printed by a newer handfont; upgrade handfont to read it",
    "blank_sheet": "is a blank sheet; write in its boxes with a dark pen and send it again",
    "blank_picture": "shows no writing; write the character with a dark pen and send it again",
    "too_blurred": "is too blurred to use; take it again in good light, in focus and holding still",
    "too_small": "is too small to use; take it from closer, and send the original at full size",
    "file_too_large": f"is larger than {limits.MAX_FILE_BYTES >> 20} MB; {_SPLIT}, or scan at 300 dpi",
    "too_many_pixels": (
        f"has more than {limits.MAX_PIXELS // 10**6} megapixels; use a lower resolution, such as 300 dpi"
    ),
    "too_many_pages": f"has more than {limits.MAX_PAGES} pages; {_SPLIT}",
    "too_many_files": f"holds more than {limits.MAX_FILES} files; {_SPLIT}",
    "zip_too_large": f"unzips to more than {limits.MAX_UNZIPPED_BYTES >> 30} GB; {_SPLIT}",
    "zip_too_deep": "is a ZIP within a ZIP within a ZIP; unzip it and send the pictures",
    "too_many_pictures": f"holds more than {limits.MAX_TOTAL_PIXELS // 10**9} gigapixels in all; {_SPLIT}",
}


class Refusal(Exception):
    """A key of MESSAGES, raised where the file's name is not known."""

    def __init__(self, code: str, page: int | None = None) -> None:
        super().__init__(code, page)
        self.code = code
        self.page = page

    def about(self, name: str) -> InputError:
        return InputError(self.code, f"{printable(name)} {MESSAGES[self.code]}.")


def printable(name: str) -> str:
    """A file's name without what would steer a terminal or fail to encode."""
    return "".join(char if char.isprintable() or char == "\u3000" else "?" for char in name)
