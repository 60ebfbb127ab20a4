"""Opening a connection to an address that a stranger chose, without reaching the desk's own network."""

import socket
import time
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
_SPECIAL = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
"""Not public, whatever some Python versions say: protocol assignments, and a cloud's host agent."""


class PrivateAddress(Exception):
    """The host has an address that isn't on the public internet."""


def is_public(text: str) -> bool:
    address = ip_address(text)
    if isinstance(address, IPv6Address):
        inner = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := inner or address.ipv4_mapped or address.sixtofour:
            return is_public(str(inner))
        return address in _GLOBAL_UNICAST and address.is_global and not address.teredo
    return address.is_global and not address.is_multicast and not any(address in net for net in _SPECIAL)


def connect(host: str, port: int, *, allow_private: bool, deadline: float) -> socket.socket:
    """Look the host up once, and connect to an address that was checked, so that DNS can't change between."""
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    if not allow_private and not all(map(is_public, addresses)):
        raise PrivateAddress
    failure: OSError = TimeoutError()
    for tried, address in enumerate(addresses):
        if (left := deadline - time.monotonic()) <= 0:
            break
        try:
            # A dead first address (often IPv6) must leave time for the next.
            return socket.create_connection((address, port), left / min(2, len(addresses) - tried))
        except OSError as error:
            failure = error
    raise failure
