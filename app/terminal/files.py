"""The files that a command writes."""

import os
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from foundry.core.errors import InputError, writing


class FontFiles:
    """With `web`, they include the font in slices for a website."""

    def __init__(self, ttf: Path, web: bool = False) -> None:
        if ttf.suffix.lower() != ".ttf":
            raise InputError(
                "bad_output", f"{ttf} does not end in .ttf; give the font a name such as my.ttf."
            )
        self.ttf = ttf
        self.woff2 = ttf.with_suffix(".woff2")
        self.specimen = ttf.with_suffix(".specimen.png")
        self.report = ttf.with_suffix(".report.json")
        self.preview = ttf.with_suffix(".preview.png")
        self.web = ttf.with_suffix(".web.zip") if web else None

    def require_writable(self) -> None:
        """Fails now where `write` would fail after the long work. Leaves nothing behind."""
        for path in filter(None, (self.ttf, self.woff2, self.specimen, self.report, self.web)):
            with writing(path):
                with tempfile.TemporaryFile(dir=next(folder for folder in path.parents if folder.exists())):
                    pass
                if path.exists():
                    path.open("r+b").close()

    def write(self, ttf: bytes, woff2: bytes, specimen: bytes, report: bytes) -> None:
        contents = {self.ttf: ttf, self.woff2: woff2, self.specimen: specimen, self.report: report}
        if self.web:
            from foundry.font.web import web_zip

            contents[self.web] = web_zip(ttf)
        write_all(contents.items())


def write_all(contents: Iterable[tuple[Path, bytes]]) -> None:
    """No file is replaced until all are whole on the disk."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents:
            drafts[path] = path.with_name(f".handfont-{secrets.token_hex(4)}.tmp")
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                with drafts[path].open("xb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            with writing(path):
                draft.replace(path)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()
