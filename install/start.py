"""Installs handfont in an environment of its own, starts the server, and opens its page.

The files to double-click and the Makefile run this. It needs only the standard library, and an old Python can
run it far enough to say so.
"""

from __future__ import annotations

import argparse
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import webbrowser
from pathlib import Path

import tracer

SOURCE = Path(__file__).resolve().parents[1]
INSTALLED = ("pyproject.toml", "constraints.txt", "app", "foundry", "migrations", "models", "store", "worker")
PYTHONS = ("3.11", "3.12", "3.13", "3.14")  # those that torch has wheels for
OLDEST_MACOS = 14

MESSAGES = {
    "python": (
        f"需要 Python {PYTHONS[0]} 至 {PYTHONS[-1]}。请到 python.org 安装 {PYTHONS[-1]}，再试一次。",
        f"handfont needs Python {PYTHONS[0]} to {PYTHONS[-1]}. "
        f"Install {PYTHONS[-1]} from python.org, and try again.",
    ),
    "windows": (
        "在 Windows 上需要 64 位（x64）的 Python，不支持 Arm 版和 32 位版。",
        "On Windows, handfont needs the 64-bit (x64) Python. The Arm and 32-bit ones are not supported.",
    ),
    "mac": (
        f"需要 Apple 芯片的 Mac 和 macOS {OLDEST_MACOS} 以上的系统，不支持 Intel 芯片和 Intel 版 Python。",
        f"handfont needs a Mac with Apple silicon and macOS {OLDEST_MACOS} or later. "
        "Intel Macs, and a Python built for them, are not supported.",
    ),
    "venv": (
        "无法建立运行环境。请确认磁盘有空间且可以写入；Debian 和 Ubuntu 上请先安装 python3-venv。",
        "The environment could not be made. Check that the disk has room and can be written; "
        "on Debian and Ubuntu, install python3-venv.",
    ),
    "installing": (
        "正在安装。第一次需要联网下载，要等几分钟……",
        "Installing. The first time needs the internet, and takes some minutes...",
    ),
    "pip": (
        "安装没有完成，原因见上。请检查网络和磁盘空间，再试一次；已下载的部分不会重新下载。",
        "The install did not finish; the reason is above. Check the network and the free disk space, and try "
        "again. What was downloaded is kept.",
    ),
    "redistributable": (
        "缺少 Visual C++ 运行库。请安装后再试：https://aka.ms/vs/17/release/vc_redist.x64.exe",
        "The Visual C++ Redistributable is missing. Install it from the address above, and try again.",
    ),
    "libraries": (
        "torch 或 onnxruntime 无法加载，原因见上。",
        "torch or onnxruntime cannot be loaded; the reason is above.",
    ),
    "potrace": (
        "没能取得 potrace 程序。仍然可以做字体，只是要多等几分钟。",
        "The potrace program could not be fetched. Fonts are still made, but take some minutes longer.",
    ),
    "preparing": (
        "正在为这台电脑做最后的准备，约需一分钟……",
        "Getting ready for this computer, which takes about a minute...",
    ),
    "running": (
        "handfont 已启动，正在打开网页。使用期间请不要关闭这个窗口。",
        "handfont is running, and its page is opening. Keep this window open while you use it.",
    ),
    "stopped": (
        "handfont 没能启动，原因见上。如果它已在另一个窗口里运行，请打开那个窗口显示的网址。",
        "handfont did not start; the reason is above. If it already runs in another window, open the address "
        "that is shown there.",
    ),
}


class Stop(Exception):
    """Its argument is a key of MESSAGES."""


def say(key: str) -> None:
    print("", *MESSAGES[key], sep="\n", flush=True)


def unsupported(python: str, system: str, machine: str, macos: str) -> str | None:
    """The key of the message that says why torch has no wheel for this computer, if it has none."""
    if system.startswith("macosx") and (machine != "arm64" or int(macos.split(".")[0]) < OLDEST_MACOS):
        return "mac"
    if system.startswith("win") and system != "win-amd64":
        return "windows"
    return None if python in PYTHONS else "python"


def usual_environment() -> Path:
    """Short, for torch cannot be installed under a long path on Windows, and outside synced folders."""
    if sys.platform == "win32":
        return Path(os.environ["LOCALAPPDATA"], "handfont", "env")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "handfont" / "env"


def python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def fingerprint(source: Path) -> str:
    digest = hashlib.sha256()
    for top in (source / name for name in INSTALLED):
        for file in sorted([top, *top.rglob("*")]):
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(os.fsencode(file.relative_to(source)) + file.read_bytes())
    return digest.hexdigest()


def run(failure: str, *command: str | Path) -> None:
    if subprocess.run(command, cwd=SOURCE, check=False).returncode:
        raise Stop(failure)


def works(*command: str | Path) -> bool:
    return (
        bool(shutil.which(command[0]))
        and not subprocess.run(command, capture_output=True, check=False).returncode
    )


def install(environment: Path) -> None:
    """Does nothing while the source is as it was last installed. A developer's editable install is kept."""
    python, stamp, wanted = python_in(environment), environment / "installed", fingerprint(SOURCE)
    if stamp.exists() and stamp.read_text() == wanted and works(python, "-c", ""):
        return
    if not (environment / "installed-dev").exists():
        say("installing")
        if not works(python, "-m", "pip", "--version"):
            run("venv", sys.executable, "-m", "venv", environment)
        run("pip", python, "-m", "pip", "install", "--constraint", "constraints.txt", ".")
        run(
            "redistributable" if sys.platform == "win32" else "libraries",
            python,
            "-Pc",
            "import torch, onnxruntime",
        )
    if not tracer.provide(environment, python):
        say("potrace")
    if not (environment / "installed-dev").exists():
        say("preparing")
        works(python, "-P", "-m", "worker.rehearsal")  # if it fails, the first font compiles the kernels
    stamp.write_text(wanted)


def serve(python: Path, arguments: list[str]) -> int:
    command = [str(python), "-P", "-X", "utf8", "-m", "app", "serve", *arguments]
    opened = False
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace") as server:
        try:
            for line in server.stdout or ():
                print(line, end="", flush=True)
                if not opened and (address := re.match(r"handfont is at (\S+)", line)):
                    opened = True
                    say("running")
                    webbrowser.open(address[1])
        except KeyboardInterrupt:  # the server got it too, and is closing its database
            server.communicate()
    if not opened:
        raise Stop("stopped")
    return server.returncode


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to `handfont serve`.", allow_abbrev=False
    )
    parser.add_argument(
        "--env", type=Path, default=usual_environment(), help="where to install (default: %(default)s)"
    )
    parser.add_argument("--install-only", action="store_true", help="do not start the server")
    args, for_server = parser.parse_known_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows may have no room for hanzi
    version = ".".join(platform.python_version_tuple()[:2])
    try:
        if why := unsupported(version, sysconfig.get_platform(), platform.machine(), platform.mac_ver()[0]):
            raise Stop(why)
        install(args.env.absolute())
        return 0 if args.install_only else serve(python_in(args.env.absolute()), for_server)
    except Stop as stop:
        say(stop.args[0])
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
