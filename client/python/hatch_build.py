"""Generates the stubs from proto/ when the package is built."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface

SOURCES = Path(__file__).resolve().parent / "src"
PROTOS = SOURCES.parent.parent.parent / "proto"
STUBS = SOURCES / "docdyn/v1"


def generate() -> None:
    shutil.rmtree(STUBS, ignore_errors=True)
    outputs = [f"--{kind}_out={SOURCES}" for kind in ("python", "pyi", "grpc_python")]
    files = sorted(PROTOS.glob("docdyn/v1/*.proto"))
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}", *outputs, *files], check=True)
    (STUBS / "__init__.py").touch()


def stated_version(stub: str, label: str) -> str:
    return str(re.findall(rf"{label}\W+([\d.]+)", (STUBS / stub).read_text())[0])


class StubsHook(MetadataHookInterface):
    """A hook on the metadata, because stubs refuse to load in a runtime older than their generator."""

    def update(self, metadata: dict[str, Any]) -> None:
        # A source distribution has the stubs, and no protos.
        if (PROTOS / "docdyn").is_dir():
            generate()
        metadata["dependencies"] = [
            "grpcio>=" + stated_version("job_service_pb2_grpc.py", "GRPC_GENERATED_VERSION"),
            "protobuf>=" + stated_version("job_pb2.py", "Protobuf Python Version"),
            *self.config["dependencies"],
        ]
