"""The fonts that the networks are pretrained on. All are under the SIL Open Font License."""

from pathlib import Path
from subprocess import CalledProcessError

from foundry.errors import HandfontError, writing
from foundry.reference.recipes.sources import from_npm, member

# name: (version of the npm package @fontsource/NAME, the subset in it)
HANDS = {
    "hachi-maru-pop": ("5.3.0", "japanese-400"),
    "lxgw-marker-gothic": ("5.3.0", "chinese-traditional-400"),
    "lxgw-wenkai": ("5.3.0", "latin-500"),  # its one file holds every character
    "noto-sans-sc": ("5.3.1", "chinese-simplified-400"),
    "yomogi": ("5.3.0", "japanese-400"),
    "yuji-syuku": ("5.3.0", "japanese-400"),
    "yusei-magic": ("5.3.0", "japanese-400"),
    "zcool-kuaile": ("5.3.0", "chinese-simplified-400"),
    "zcool-xiaowei": ("5.3.0", "chinese-simplified-400"),
    "zen-kurenaido": ("5.3.0", "japanese-400"),
    "zhi-mang-xing": ("5.3.0", "chinese-simplified-400"),
}


def font_file(name: str, folder: Path) -> Path:
    """The hand's font in `folder`, fetched with npm if it is not there yet."""
    path = folder / f"{name}.woff"
    if not path.exists():
        version, subset = HANDS[name]
        with writing(path):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                archive = from_npm(f"@fontsource/{name}", version, folder)
            except (FileNotFoundError, CalledProcessError) as error:
                message = f"{path} is missing, and npm could not fetch it; check npm, or --fonts."
                raise HandfontError("no_training_font", message) from error
            path.write_bytes(member(archive, f"*/{name}-{subset}-normal.woff"))
    return path
