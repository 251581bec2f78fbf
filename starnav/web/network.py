"""This computer's own addresses. They are read from its list of interfaces, and nothing is sent."""

from ipaddress import IPv4Address
from typing import NamedTuple

from starnav.errors import StarnavError


class Network(NamedTuple):
    address: str
    name: str  # of the interface


def local_networks() -> list[Network]:
    """The home network first, then such others as a VPN's. An address on the open internet is not one."""
    from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface

    flag, kind = QNetworkInterface.InterfaceFlag, QNetworkInterface.InterfaceType
    ranked = []
    for interface in QNetworkInterface.allInterfaces():
        if flag.IsRunning not in interface.flags() or flag.IsLoopBack in interface.flags():
            continue
        for entry in interface.addressEntries():
            if entry.ip().protocol() != QAbstractSocket.NetworkLayerProtocol.IPv4Protocol:
                continue
            ip = IPv4Address(entry.ip().toString())
            if not ip.is_global and not ip.is_link_local:
                # Containers and virtual machines pass for Ethernet, and favour 172.
                rank = interface.type() != kind.Wifi, interface.type() != kind.Ethernet, ip.packed[0] == 172
                ranked.append(((*rank, ip.packed[0] != 192), Network(str(ip), interface.humanReadableName())))
    return [network for _, network in sorted(ranked)]


def local_address(wanted: str = "") -> str:
    """The one that is wanted, if it is this computer's, or with none the likeliest."""
    addresses = [network.address for network in local_networks()]
    if not addresses:
        raise StarnavError("This computer is on no local network.")
    if wanted and wanted not in addresses:
        raise StarnavError(f"{wanted} is not one of this computer’s local addresses: {', '.join(addresses)}.")
    return wanted or addresses[0]
