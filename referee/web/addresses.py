"""Where the server listens, and the addresses at which other devices can reach it."""

import errno
import socket
from ipaddress import IPv4Address

import ifaddr

from referee.core.errors import BadInput

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8020
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tap", "wg", "tail")


def lan_addresses() -> list[str]:
    """This laptop's addresses, with the likeliest to be its Wi-Fi first."""
    found = []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        virtual = name.startswith(_VIRTUAL) or "virtual" in name or "vpn" in name
        for ip in adapter.ips:
            address = IPv4Address(ip.ip) if isinstance(ip.ip, str) else None
            if address and not (address.is_loopback or address.is_link_local):
                at_home = str(address).startswith("192.168.")
                found.append((virtual, not address.is_private, not at_home, str(address)))
    return [address for *_, address in sorted(found)]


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
