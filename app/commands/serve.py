"""Run the web page and the API, with a worker inside unless a broker is set."""

import argparse
import gc
import io
import signal
import socket
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from foundry.core.errors import HandfontError

if TYPE_CHECKING:
    from store.settings import Settings

FINISH_SECONDS = 10  # for open requests, after the order to stop


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument("--port", type=int, help="the port to listen on (default: 8000)")
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help="where to keep things (default: ~/.handfont)"
    )
    parser.add_argument("--lan", action="store_true", help="let in a phone on your network, by a QR code")


def run(args: argparse.Namespace) -> int:
    import uvicorn

    from app.api import create_app
    from app.logs import start_logging
    from app.protocol import BoundedProtocol
    from app.startup import connect

    settings = settings_for(args)
    start_logging(settings)
    listener = _listen(settings.host, settings.port)
    store = connect(settings)
    app = create_app(store, args.lan)
    print(greeting(settings, listener.getsockname()[1], args.lan), flush=True)
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        http=BoundedProtocol,
        ws="none",
        lifespan="on",
        timeout_keep_alive=30,
        timeout_graceful_shutdown=FINISH_SECONDS,
    )
    server = uvicorn.Server(config)
    # After its clean stop uvicorn raises the signal again, at the handler that it found.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    gc.freeze()  # or each full collection walks all that was imported, while every request waits
    with closing(store.database):
        server.run([listener])
    return 0 if server.started else 1


def settings_for(args: argparse.Namespace) -> "Settings":
    from app.access import ANY_ADDRESS
    from app.startup import read_settings

    return read_settings(
        host=args.host or (ANY_ADDRESS if args.lan else None), port=args.port, data=args.data
    )


def greeting(settings: "Settings", port: int, lan: bool) -> str:
    """The key is shown only for `--lan`: any other server's output may well be a log."""
    import segno

    from app.access import ANY_ADDRESS, Access, home_addresses, page_address
    from store.settings import KEY_FILE

    access = Access.of(settings)
    key = access.key if access.key_needed else None
    everywhere = settings.host in (ANY_ADDRESS, "::")
    here = page_address("127.0.0.1" if everywhere else settings.host, port, key if lan else None)
    lines = [f"handfont is at {here}"]
    if lan:
        links = [
            page_address(host, port, key) for host in (home_addresses() if everywhere else [settings.host])
        ]
        code = io.StringIO()
        segno.make_qr(links[0]).terminal(code, compact=True)
        lines += [f"On a phone on the same Wi-Fi, scan this or open {' or '.join(links)}", code.getvalue()]
    elif key and not settings.operator_key:
        lines.append(
            f"Creating a hand needs the key in {settings.data / KEY_FILE}: add #key=KEY to the address."
        )
    return "\n".join([*lines, f"Its data is in {settings.data}. Stop it with Ctrl+C."])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise HandfontError(
            "cannot_listen",
            f"Cannot listen on {host}:{port}: it is in use or not yours; choose another --port.",
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # inherited by each connection
    return listener
