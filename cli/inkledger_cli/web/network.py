"""Where the screen listens, and how a phone finds it."""

import os
import socket
from ipaddress import IPv4Address

import ifaddr
import segno

from inkledger import BadUsage, Refused

LOOPBACK = "127.0.0.1"


def own_addresses() -> list[IPv4Address]:
    """Read from the machine's interfaces, so that nothing is sent to find them."""
    ips = (ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    return [IPv4Address(ip.ip) for ip in ips if ip.is_IPv4]


def choose_address(typed: str | None) -> str:
    """The address to share on. A public one is used only if it is asked for by number."""
    if typed is not None:
        try:
            address = IPv4Address(typed)
        except ValueError:
            raise BadUsage(f'"{typed[:40]}" is not an IPv4 address.', _choices()) from None
        if not address.is_loopback and address not in own_addresses():
            raise BadUsage(f"{address} is not an address of this machine.", _choices())
        return str(address)
    local = [a for a in own_addresses() if a.is_private and not (a.is_loopback or a.is_link_local)]
    if not local:
        raise Refused("Sharing", "this machine is on no local network", _choices())
    # Home routers hand out 192.168, and then 10; containers' bridges mostly take 172.
    return str(min(local, key=lambda address: {192: 0, 10: 1}.get(address.packed[0], 2)))


def _choices() -> str:
    return f"Name one with --address. This machine has {', '.join(map(str, own_addresses()))}."


def listen(address: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        cause = f"port {port} of {address} cannot be opened: {os.strerror(error.errno or 0)}"
        raise Refused("Serving", cause, "Choose another with --port, or leave that out.") from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def draw_code(address: str) -> None:
    segno.make_qr(address).terminal(compact=True, border=2)


def code_svg(address: str) -> str:
    code = segno.make_qr(address)
    return str(code.svg_inline(omitsize=True, light="#fff", title="The players' address"))
