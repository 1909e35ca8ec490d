"""Builds the wheel with scikit-build-core, and then copies into it the libraries that it needs."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from scikit_build_core import build

ROOT = Path(__file__).resolve().parents[2]
Settings = dict[str, list[str] | str] | None


def _install_debian_packages() -> None:
    if shutil.which("apt-get"):
        has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
        subprocess.run([ROOT / "scripts/install-packages", "build", *([] if has_headers else ["python"])], check=True)


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: Settings = None) -> str:
    _install_debian_packages()  # Even this needs CMake.
    return build.prepare_metadata_for_build_wheel(metadata_directory, config_settings)


def build_wheel(wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None) -> str:
    _install_debian_packages()
    # pip clones a git URL to a new folder each time. This lets ccache see that the sources are the same.
    os.environ.setdefault("CCACHE_BASEDIR", str(ROOT))
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, build.build_wheel(folder, config_settings, metadata_directory))
        # auditwheel renames each library, so that none can be taken for h5py's, pyarrow's or the system's.
        repaired = Path(folder, "repaired")
        # It runs patchelf, which may be in an environment that is not active.
        path = os.pathsep.join([os.environ["PATH"], f"{sys.prefix}/bin", f"{sys.base_prefix}/bin"])
        repair = [sys.executable, "-m", "auditwheel", "repair", "--zip-compression-level=1", "-w", str(repaired)]
        subprocess.run([*repair, plain], check=True, env={**os.environ, "PATH": path})
        (wheel,) = repaired.iterdir()
        shutil.move(wheel, Path(wheel_directory, wheel.name))
    return wheel.name
