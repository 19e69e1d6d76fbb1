"""uvicorn's HTTP parser, with bounds on a request's head, of which it would buffer any amount."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from app.problems import problem

HEAD_KILOBYTES = 256  # the longest list of characters takes 150 in an address
HEAD_SECONDS = 60
PIECE = 2**14  # bytes that the parser gets at a time, and so the precision of the bound


class BoundedProtocol(HttpToolsProtocol):
    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._held = 0  # bytes since the last that were a body's, or ended a head
        self._deadline: asyncio.TimerHandle | None = None
        self._await_head()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        for start in range(0, len(data), PIECE):
            piece = memoryview(data)[start : start + PIECE]
            self._held += len(piece)
            super().data_received(piece)
            if self.transport.is_closing():
                return
            if self._held > HEAD_KILOBYTES * 1024:
                return self._refuse()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._await_head()

    def on_headers_complete(self) -> None:
        self._held = 0
        self._stop_waiting()
        self.url, _, query = self.url.partition(b"?")  # httptools parses no address of over 64 KB
        super().on_headers_complete()
        self.scope["query_string"] = query.partition(b"#")[0]

    def on_body(self, body: bytes) -> None:
        self._held = 0
        super().on_body(body)

    def _await_head(self) -> None:
        self._deadline = self._deadline or self.loop.call_later(HEAD_SECONDS, self.transport.close)

    def _stop_waiting(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None

    def _refuse(self) -> None:
        answer = problem(
            "head_too_large",
            f"A request's address and headers may have {HEAD_KILOBYTES} KB; send a long list in a POST.",
            {"Connection": "close"},
        )
        headers = b"".join(b"%s: %s\r\n" % header for header in answer.raw_headers)
        self.transport.write(STATUS_LINE[answer.status_code] + headers + b"\r\n" + answer.body)
        self.transport.close()
