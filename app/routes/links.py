"""The private link that opens a hand in the web page on another device."""

import io
from contextlib import suppress
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from starlette.datastructures import URL

from app import access
from app.answers import LinkOut
from app.service import MyHand, Token
from foundry.core.errors import HandfontError

router = APIRouter(tags=["hands"])


@router.post("/v1/hands/{hand_id}/link")
def make_link(hand: MyHand, token: Token, request: Request) -> LinkOut:
    """The page's address with the hand's id and token in its fragment, which a browser never sends."""
    import segno

    # Behind a proxy, only the origin knows of https. The guard has checked it against the host.
    page = URL(request.headers.get("origin") or str(request.base_url))
    if request.app.state.lan and access.is_loopback(page.hostname or ""):
        with suppress(HandfontError):  # the machine has left its network
            page = page.replace(hostname=access.home_addresses()[0])
    url = str(page.replace(path="/", fragment=urlencode({"hand": hand.id, "token": token})))
    code = io.BytesIO()
    segno.make_qr(url).save(code, kind="svg", omitsize=True, light="#fff")
    return LinkOut(url=url, local=access.is_loopback(page.hostname or ""), qr_svg=code.getvalue().decode())
