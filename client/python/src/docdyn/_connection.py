"""Calls that carry the token and outlast a coordinator's restart."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import grpc
from google.protobuf.message import Message

from docdyn._credentials import Address, StrPath, own_token
from docdyn._error import Error, error_of
from docdyn.v1.job_service_pb2_grpc import JobServiceStub

Response = TypeVar("Response", bound=Message)
Result = TypeVar("Result")
Metadata = list[tuple[str, str]]

_FIRST_PATIENCE_SECONDS = 5
_LATER_PATIENCE_SECONDS = 15 * 60
_RETRY_SECONDS = 0.1
_CHANNEL_SETTINGS = {
    # Pings notice a coordinator whose machine has gone.
    "grpc.keepalive_time_ms": 10_000,
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.http2.ping_timeout_ms": 20_000,  # What newer gRPC reads in its place.
    "grpc.http2.max_pings_without_data": 0,
    # By default gRPC backs off to two minutes, and keeps a replaced Pod's address for half a minute.
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 1000,
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    # A row is never split, and one cell may be a whole text.
    "grpc.max_receive_message_length": -1,
    # gRPC's own retries would repeat a call without a new look at who listens.
    "grpc.enable_retries": 0,
}


def _is_outage(error: Error) -> bool:
    """A coordinator that shuts down cancels its calls, and a proxy that loses it resets their streams."""
    if error.code == grpc.StatusCode.INTERNAL:
        return "RST_STREAM" in error.message
    return error.code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED)


class Connection:
    def __init__(
        self, address: Address, token: str | None, tls_ca: StrPath | None, insecure: bool, patience: float | None
    ) -> None:
        if not (token or insecure or address.is_loopback):
            raise ValueError("a coordinator on another machine needs its client token: give token_file")
        self._address = address
        self._token = token
        self._uses_own_token = not (token or insecure)
        self._patience = patience
        self._ever_answered = False
        settings = [*_CHANNEL_SETTINGS.items(), ("grpc.enable_http_proxy", not address.is_loopback)]
        if tls_ca or not (address.is_loopback or insecure):
            trusted = Path(tls_ca).read_bytes() if tls_ca else None
            self._channel = grpc.secure_channel(str(address), grpc.ssl_channel_credentials(trusted), settings)
        else:
            self._channel = grpc.insecure_channel(str(address), settings)
        self.stub = JobServiceStub(self._channel)

    def close(self) -> None:
        self._channel.close()

    # A stub's methods are untyped, so each of these is told the `kind` of response.

    def call(self, method: Callable[..., Any], request: Message, kind: type[Response]) -> Response:
        """Makes a unary call."""
        response: Response = next(self._retry(lambda metadata: [method(request, metadata=metadata)]))
        return response

    def stream(self, method: Callable[..., Any], request: Message, kind: type[Response]) -> Iterator[Response]:
        """Makes a streaming call. After an outage it sends `request` again, as the caller has left it by then."""
        return self._retry(lambda metadata: method(request, metadata=metadata))

    def read_all(self, method: Callable[..., Any], request: Message, kind: type[Response]) -> list[Response]:
        """Makes a streaming call that starts over after an outage."""
        return next(self._retry(lambda metadata: [list(method(request, metadata=metadata))]))

    def _metadata(self) -> Metadata:
        token = own_token(self._address.port) if self._uses_own_token else self._token
        return [("authorization", f"Bearer {token}")] if token else []

    def _retry(self, attempt: Callable[[Metadata], Iterable[Result]]) -> Iterator[Result]:
        down_since = None
        while True:
            try:
                for response in attempt(self._metadata()):
                    self._ever_answered = True
                    down_since = None
                    yield response
                return
            except grpc.RpcError as failure:
                error = error_of(failure.code().value[0], failure.details())
            except Error as failure:
                error = failure
            if error.message.endswith("status: 413"):
                raise Error(error.code, "a proxy refused a request as too large; in nginx, set client_max_body_size 0")
            if not _is_outage(error):
                raise error
            down_since = down_since or time.monotonic()
            patience = self._patience
            if patience is None:
                patience = _LATER_PATIENCE_SECONDS if self._ever_answered else _FIRST_PATIENCE_SECONDS
            if time.monotonic() - down_since >= patience:
                raise Error(
                    grpc.StatusCode.UNAVAILABLE, f"cannot reach the coordinator at {self._address}: {error.message}"
                )
            time.sleep(_RETRY_SECONDS)
