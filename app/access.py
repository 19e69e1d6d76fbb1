"""Who may reach this server, and who may create a hand on it."""

import ipaddress
import secrets
import socket
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote

from foundry.core.errors import HandfontError
from store.settings import KEY_FILE, Settings

ANY_ADDRESS = "0.0.0.0"
# How the names of container, virtual-machine and VPN interfaces begin. A phone cannot reach those.
VIRTUAL = ("docker", "br", "veth", "virbr", "vmnet", "vmware", "vbox", "tun", "utun", "tailscale", "wg")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@dataclass(frozen=True)
class Access:
    key: str | None  # needed to read metrics and, unless the server is open, to create a hand
    open: bool
    names: frozenset[str] | None  # the names that it answers to besides loopback's; None is any

    @classmethod
    def of(cls, settings: Settings) -> "Access":
        names = frozenset(name.strip().lower() for name in settings.public_hosts.split(",") if name.strip())
        local = is_loopback(settings.host)
        key: str | None
        if settings.operator_key:
            key = settings.operator_key.get_secret_value()
        else:
            key = None if local and not names else _kept_key(settings)
        return cls(key, settings.open, names if local or names else None)

    def answers_to(self, name: str) -> bool:
        """A site that points its own name at 127.0.0.1 would otherwise count as our origin."""
        return self.names is None or name in self.names or is_loopback(name)

    @property
    def key_needed(self) -> bool:
        return self.key is not None and not self.open

    def is_operator(self, key: str | None) -> bool:
        return self.key is None or secrets.compare_digest((key or "").encode(), self.key.encode())


def _kept_key(settings: Settings) -> str:
    """Made once, so that a phone's link still works after a restart."""
    path = settings.data / KEY_FILE
    path.touch(mode=0o600)
    if not (key := path.read_text(encoding="utf-8").strip()):
        key = secrets.token_urlsafe(18)
        path.write_text(key, encoding="utf-8")
    return key


def page_address(host: str, port: int, key: str | None = None) -> str:
    """The key rides in the fragment, which a browser never sends."""
    host = f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/" + (f"#key={quote(key, safe='')}" if key else "")


def home_addresses() -> list[str]:
    """This machine's IPv4 addresses, the one likeliest to be its home Wi-Fi first."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (name, ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    ranked = sorted(
        (name.lower().startswith(VIRTUAL), not str(address).startswith("192.168."), str(address))
        for name, address in found
        if not (address.is_loopback or address.is_link_local)
    )
    if not ranked:
        raise HandfontError("no_network", "This machine is on no network; join the phone's Wi-Fi first.")
    return [address for *_, address in ranked]
