"""The fonts that the networks are pretrained on. docs/licences.md gives their licences."""

from pathlib import Path
from subprocess import CalledProcessError

from foundry.core.errors import HandfontError, writing
from foundry.training.sources import from_debian, from_npm, members

# name: (version of the npm package @fontsource/NAME, the subset in it).
# The subset "chinese-simplified" lacks a thousand characters of GB2312, which the numbered slices have.
FONTSOURCE = {
    "hachi-maru-pop": ("5.3.0", "japanese-400"),
    "iansui": ("5.3.0", "chinese-traditional-400"),
    "klee-one": ("5.3.0", "japanese-400"),
    "liu-jian-mao-cao": ("5.3.0", "*[0-9]-400"),
    "lxgw-marker-gothic": ("5.3.0", "chinese-traditional-400"),
    "lxgw-wenkai": ("5.3.0", "latin-500"),  # its one file holds every character
    "noto-sans-sc": ("5.3.1", "*[0-9]-400"),
    "yomogi": ("5.3.0", "japanese-400"),
    "yuji-syuku": ("5.3.0", "japanese-400"),
    "yusei-magic": ("5.3.0", "japanese-400"),
    "zcool-kuaile": ("5.3.0", "*[0-9]-400"),
    "zcool-xiaowei": ("5.3.0", "*[0-9]-400"),
    "zen-kurenaido": ("5.3.0", "japanese-400"),
    "zhi-mang-xing": ("5.3.0", "*[0-9]-400"),
}
# name: (the package, the file in it)
DEBIAN = {
    "smiley-sans": ("fonts-smiley-sans", "SmileySans-Oblique.ttf"),
    "tw-kai": ("fonts-cns11643-kai", "TW-Kai-[0-9]*.ttf"),
    "yozfont": ("fonts-yozvox-yozfont-standard-kana", "YOzRS_.ttf"),
}
HANDS = (*FONTSOURCE, *DEBIAN)


def fetched(name: str, folder: Path) -> dict[str, bytes]:
    if name in DEBIAN:
        package, file = DEBIAN[name]
        return dict(members(from_debian(package, folder), f"*/{file}"))
    version, subset = FONTSOURCE[name]
    return dict(members(from_npm(f"@fontsource/{name}", version, folder), f"*/{name}-{subset}-normal.woff"))


def font_folder(name: str, fonts: Path) -> Path:
    """The folder of the hand's font files, which are fetched if it is not there yet."""
    folder, partial = fonts / name, fonts / f".{name}"
    if not folder.exists():
        with writing(folder):
            partial.mkdir(parents=True, exist_ok=True)
            try:
                files = fetched(name, fonts)
            except (FileNotFoundError, CalledProcessError) as error:
                client = "apt-get" if name in DEBIAN else "npm"
                message = (
                    f"{folder} is missing, and {client} could not fetch it; put the font in that folder."
                )
                raise HandfontError("no_training_font", message) from error
            for path, data in files.items():
                (partial / Path(path).name).write_bytes(data)
            partial.rename(folder)
    return folder
