"""The `handfont` command. Each subcommand is a module in app.commands, imported only when it is asked for."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module

from foundry.core.errors import HandfontError

COMMANDS = {
    "template": "make the sheets to print and write on",
    "extract": "cut the written characters out of photos or scans, to look them over",
    "make": "make a font from photos of any pages that you wrote, or of the sheets",
    "write": "write a text on paper in a font, as a hand would",
    "demo": "fill the sheets with a bundled hand, and make its font",
    "serve": "start the web page and the REST API",
    "worker": "run the service's jobs in a process of their own",
    "backup": "copy a server's data into one file, while it runs",
    "restore": "put a backup back into a data folder",
    "evaluate": "measure how well a hand is imitated",
    "train": "train the networks that every hand starts from",
}
INTERRUPTED = 130  # what shells report for Ctrl-C


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows may have no room for hanzi
    try:
        args = _parser(arguments[0] if arguments else None).parse_args(arguments or ["--help"])
        return args.run(args)
    except HandfontError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return INTERRUPTED


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="handfont",
        description="A font of your own Chinese handwriting.",
        epilog="Photograph pages that you wrote, or our sheets (template); make the font (make); "
        "write with it (write). Or do it all in a browser (serve).",
    )
    if chosen not in COMMANDS:
        from importlib.metadata import version  # slow to import

        parser.add_argument("--version", action="version", version=f"handfont {version('handfont')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name == chosen:
            module = import_module(f"app.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
