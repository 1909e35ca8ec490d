"""Which token goes to which coordinator, by the rules of the `docdyn` program."""

import ipaddress
import os
import re
import socket
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import grpc

from docdyn._error import Error

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        match = re.fullmatch(r"(\[.+\]|[^:]+):([0-9]+)", text)
        if not match or int(match[2]) > 65535:
            raise ValueError(f"{text!r} is not HOST:PORT, such as 127.0.0.1:7460")
        return cls(match[1], int(match[2]))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        with suppress(ValueError):
            return ipaddress.IPv4Address(self.host).is_loopback
        return self.host in ("localhost", "[::1]")


def _parse_token(text: str, origin: StrPath) -> str:
    if not re.fullmatch(r"[!-~]{16,1000}", token := text.strip()):
        raise ValueError(f"the token in {origin} must be 16 to 1000 ASCII characters with no spaces")
    return token


def _read_token(file: StrPath) -> str:
    return _parse_token(Path(file).read_text("latin-1"), file)


def given_token(token: str | None, file: StrPath | None) -> str | None:
    """The token that the arguments or else the environment give, if any."""
    if token is not None:
        if file:
            raise ValueError("give token or token_file, not both")
        return _parse_token(token, "the argument")
    if file := file or os.environ.get("DOCDYN_TOKEN_FILE"):
        return _read_token(file)
    text = os.environ.get("DOCDYN_CLIENT_TOKEN")
    return _parse_token(text, "DOCDYN_CLIENT_TOKEN") if text else None


def _listeners(family: int) -> Iterator[tuple[int, int]]:
    """The port and owner of each listening TCP socket, by sock_diag(7). /proc/net/tcp takes longer than a call."""
    sock_diag, by_family, dump_request, listening = 4, 20, 0x301, 1 << 10
    error, done = 2, 3
    header = struct.Struct("=IHH8x")
    query = struct.pack("=BB2xI48x", family, socket.IPPROTO_TCP, listening)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, sock_diag) as kernel:
        kernel.send(header.pack(header.size + len(query), by_family, dump_request) + query)
        replies = b""
        while replies := replies or kernel.recv(1 << 15):
            size, kind, _ = header.unpack_from(replies)
            if kind == done:
                return
            if kind == error:
                raise OSError("the kernel does not list its sockets")
            port, owner = struct.unpack_from("=4xH58xI", replies, header.size)
            yield socket.ntohs(port), owner
            replies = replies[size:]


def _owners(port: int) -> set[int]:
    try:
        return {owner for family in (socket.AF_INET, socket.AF_INET6) for at, owner in _listeners(family) if at == port}
    except (OSError, AttributeError):  # Only Linux has AF_NETLINK.
        message = f"cannot tell whose coordinator listens on port {port}; give its token_file"
        raise Error(grpc.StatusCode.FAILED_PRECONDITION, message) from None


def own_token(port: int) -> str:
    """The token that this user's coordinators make, provided that the port is this user's."""
    owners = _owners(port)
    if not owners:
        raise Error(grpc.StatusCode.UNAVAILABLE, "nothing listens there")
    if others := owners - {os.geteuid()}:
        raise Error(
            grpc.StatusCode.PERMISSION_DENIED,
            f"port {port} belongs to another user (uid {min(others)}); to use their coordinator, give its token_file",
        )
    state = Path(os.environ.get("XDG_STATE_HOME", ""))
    file = (state if state.is_absolute() else Path.home() / ".local/state") / "docdyn/client.token"
    if not file.exists():
        return ""  # The coordinator will say whether it needs one.
    about = file.stat()
    if about.st_uid != os.geteuid() or about.st_mode & 0o077:
        raise Error(
            grpc.StatusCode.PERMISSION_DENIED,
            f"other users can read or change {file}; delete it and restart the coordinator",
        )
    return _read_token(file)
