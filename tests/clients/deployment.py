"""A real coordinator and worker, on a port and with state of their own."""

import os
import re
import secrets
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import docdyn

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("DOCDYN_BIN", ROOT / "build/bin")).resolve()

# Each is the one before with more news.
STORY = [
    "A plane hit a tower.",
    "A small plane hit a tower in Milan.",
    "A small plane hit a tall tower in Milan, killing three people.",
    "A small plane hit a tall tower in central Milan, killing three people, the police said today.",
]


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Deployment:
    """With `tls`, has a certificate and given tokens; otherwise the coordinator makes its own tokens."""

    def __init__(self, folder: Path, *, tls: bool, flags: tuple[str, ...] = ()) -> None:
        self.folder = folder
        self.address = "127.0.0.1:0"
        self.certificate = folder / "tls.crt"
        self.token_file = folder / "client.token" if tls else folder / "docdyn/client.token"
        self._tls = tls
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._coordinator_flags = ["--data-dir=data", *flags]
        self._worker_flags = []
        if tls:
            command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=docdyn"
            command += " -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt"
            subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
            for role in ("client", "worker"):
                (folder / f"{role}.token").write_text(secrets.token_hex(16) + "\n")
                self._coordinator_flags.append(f"--{role}-token-file={role}.token")
            self._coordinator_flags += ["--tls-cert=tls.crt", "--tls-key=tls.key"]
            self._worker_flags = ["--tls-ca=tls.crt", "--token-file=worker.token"]

    @property
    def port(self) -> int:
        return int(self.address.rpartition(":")[2])

    def client_environment(self) -> dict[str, str]:
        return {
            **os.environ,
            "DOCDYN_COORDINATOR": self.address,
            "DOCDYN_TLS_CA": str(self.certificate),
            "DOCDYN_TOKEN_FILE": str(self.token_file),
        }

    def client(self, patience: float = 60) -> docdyn.Client:
        tls_ca = self.certificate if self._tls else None
        return docdyn.Client(self.address, token_file=self.token_file, tls_ca=tls_ca, patience=patience)

    def start_coordinator(self) -> None:
        """After the first time, on the same port."""
        log = self._start("coordinator", f"--listen={self.address}", *self._coordinator_flags)
        deadline = time.monotonic() + 60
        while not (match := re.search(r'event=listening address="(.+?)"', log.read_text())):
            assert self._processes["coordinator"].poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.01)
        self.address = match[1]

    def start_worker(self) -> None:
        self._start("worker", f"--coordinator={self.address}", *self._worker_flags)

    def start_proxy(self) -> str:
        """Puts an nginx with its default settings before the coordinator, and returns its address."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        server = f"listen 127.0.0.1:{port} http2; location / {{ grpc_pass {self.address}; }}"
        kinds = ("client_body", "fastcgi", "proxy", "scgi", "uwsgi")
        folders = "".join(f"{kind}_temp_path .; " for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f" http {{ access_log off; {folders} server {{ {server} }} }}"
        )
        command = ["/usr/sbin/nginx", "-p", str(self.folder), "-c", "nginx.conf", "-e", "nginx.log"]
        self._processes["proxy"] = subprocess.Popen(command)
        return f"127.0.0.1:{port}"

    def freeze(self, program: str) -> None:
        self._processes[program].send_signal(signal.SIGSTOP)

    def kill(self, program: str) -> None:
        self._processes[program].kill()
        self._processes.pop(program).wait()

    def close(self) -> None:
        for program in list(self._processes):
            self.kill(program)

    def _start(self, program: str, *flags: str) -> Path:
        log = self.folder / f"{program}.log"
        with log.open("w") as output:
            self._processes[program] = subprocess.Popen(
                [BIN / f"docdyn-{program}", *flags],
                cwd=self.folder,
                env={"XDG_STATE_HOME": str(self.folder)},
                stderr=output,
            )
        return log
