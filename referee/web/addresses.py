"""Where the server listens, and the addresses at which other devices can reach it."""

import errno
import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

import ifaddr

from referee.core.errors import BadInput
from referee.core.values import quoted

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8020
_TUNNEL_OR_BRIDGE = re.compile(
    r"^(br|docker|lx[cd]|cni|veth|virbr|vbox|vmnet|vmenet|u?tun|tap|wg|ppp|ipsec|zt)"
    r"|bridge|tunnel|virtual|vpn|wireguard|wintun|tailscale|zerotier",
    re.IGNORECASE,
)
_POINT_TO_POINT_PREFIX = 31
_NOWHERE = ("192.0.2.1", 9)
"""An address that is reserved for documentation, and so lies along the default route."""


class Addresses:
    """The addresses at which a server can be reached, and the one that its links use."""

    def __init__(self, hosts: Sequence[str], port: int) -> None:
        self.hosts, self.port, self.chosen = hosts, port, hosts[0]

    @property
    def base(self) -> str:
        return f"http://{self.chosen}:{self.port}"

    def choose(self, host: str) -> None:
        if host not in self.hosts:
            raise BadInput("This laptop has no such address.")
        self.chosen = host


def read_address(raw: object) -> str:
    try:
        return str(IPv4Address(str(raw).strip()))
    except ValueError:
        raise BadInput(f"{quoted(raw)} is not an address like 192.168.1.20.") from None


def lan_addresses() -> list[str]:
    """This laptop's addresses, with the likeliest to be its Wi-Fi first."""
    found = {}
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            address = IPv4Address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                virtual = _is_virtual(adapter.nice_name, ip.network_prefix)
                found[str(address)] = (virtual, not address.is_private)
    routed = _on_the_default_route() if len(found) > 1 else ""
    return sorted(found, key=lambda at: (*found[at], at != routed, not at.startswith("192.168.")))


def _is_virtual(name: str, prefix: int) -> bool:
    """Whether it is a tunnel or a bridge, going by its name, its network's size, or Linux."""
    if _TUNNEL_OR_BRIDGE.search(name) or prefix >= _POINT_TO_POINT_PREFIX:
        return True
    with suppress(OSError):
        about = Path("/sys/class/net", name, "uevent").read_text().split()
        return "DEVTYPE=bridge" in about or "DEVTYPE=wireguard" in about
    return False


def _on_the_default_route() -> str:
    """The address that the system would choose. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_NOWHERE)
        return str(probe.getsockname()[0])
    return ""


def listen(lan: bool, port: int | None) -> socket.socket:
    """With no port named, it takes the usual one, or any free one if that is in use."""
    host = "0.0.0.0" if lan else LOOPBACK
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), backlog=512)
    except OSError as error:
        if port is None:
            return listen(lan, 0)
        reason = "it is in use" if error.errno == errno.EADDRINUSE else "it is not allowed"
        raise BadInput(
            f"Cannot listen on port {port}: {reason}. "
            "Name another with --port, or take any free one with --port 0."
        ) from None
