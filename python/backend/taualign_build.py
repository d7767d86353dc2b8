"""Builds wheels that hold the program, with nothing but the standard library.

pip calls `build_wheel`, which compiles the program with Go. A release, which has
compiled it already, runs this file:

    python3 taualign_build.py v1.2.3 linux/amd64 PROGRAM NOTICES FOLDER
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent / "taualign"
CHECKOUT = PACKAGE.parent.parent

# The program is linked statically, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
PLATFORMS = {
    "linux/amd64": ["manylinux_2_17_x86_64", "manylinux2014_x86_64", "musllinux_1_1_x86_64"],
    "linux/arm64": ["manylinux_2_17_aarch64", "manylinux2014_aarch64", "musllinux_1_1_aarch64"],
    "darwin/amd64": ["macosx_12_0_x86_64"],
    "darwin/arm64": ["macosx_12_0_arm64"],
    "windows/amd64": ["win_amd64"],
    "windows/arm64": ["win_arm64"],
}

METADATA = """\
Metadata-Version: 2.1
Name: taualign
Version: {version}
Summary: Finds when each word and phone of a recording was said
License: MIT
Requires-Python: >=3.10
Classifier: Topic :: Multimedia :: Sound/Audio :: Speech
Classifier: Typing :: Typed
Description-Content-Type: text/markdown

{description}"""


def python_version(version: str) -> str:
    """Spells a release's version as PEP 440 does."""
    number, _, suffix = version.removeprefix("v").partition("-")
    if not suffix:
        return number
    if stage := re.fullmatch(r"(alpha|beta|rc)\.?(\d+)", suffix):
        return number + {"alpha": "a", "beta": "b", "rc": "rc"}[stage[1]] + str(int(stage[2]))
    return f"{number}.dev0+" + ".".join(re.findall(r"[a-z0-9]+", suffix.lower()))


def write_wheel(folder: Path, version: str, platforms: list[str], program: Path, notices: Path | None) -> str:
    """Returns the wheel's name. The same inputs give the same bytes."""
    number = python_version(version)
    stem, suffix = f"taualign-{number}", ".exe" if platforms[0].startswith("win") else ""
    info, script = f"{stem}.dist-info", f"{stem}.data/scripts/taualign{suffix}"
    sources = sorted([*PACKAGE.glob("*.py"), PACKAGE / "py.typed"])
    files = {f"taualign/{path.name}": path.read_bytes() for path in sources}
    files[script] = program.read_bytes()
    files[f"{info}/licenses/LICENSE"] = (CHECKOUT / "LICENSE").read_bytes()
    if notices:
        files[f"{info}/licenses/NOTICES.txt"] = notices.read_bytes()
    description = (CHECKOUT / "docs" / "reference" / "python.md").read_text(encoding="utf-8")
    files[f"{info}/METADATA"] = METADATA.format(version=number, description=description).encode()
    tags = "".join(f"Tag: py3-none-{platform}\n" for platform in platforms)
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: taualign\nRoot-Is-Purelib: false\n{tags}".encode()
    record = "".join(f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel_name = f"{stem}-py3-none-{'.'.join(sorted(platforms))}.whl"
    with zipfile.ZipFile(folder / wheel_name, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | (0o755 if name == script else 0o644)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel_name


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def _checkout_version() -> str:
    """The commit's tag, or failing that its hash."""
    described = ""
    if shutil.which("git"):
        command = ["git", "describe", "--tags", "--always", "--match=v[0-9]*.[0-9]*.[0-9]*"]
        described = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=False).stdout.strip()
    return described if described.startswith("v") else f"v0.0.0-g{described}"


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    """The hook of PEP 517. Its wheel is for this machine."""
    go = shutil.which("go")
    if not go:
        sys.exit("Building taualign from source needs Go 1.26 or later. Install that, or a wheel from a release.")
    version = _checkout_version()
    environment = {name: value for name, value in os.environ.items() if name not in ("GOOS", "GOARCH")}
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "program")
        command = [go, "build", "-trimpath", f"-ldflags=-s -w -X main.version={version}", "-o", str(program), "."]
        subprocess.run(command, cwd=CHECKOUT, env=environment | {"CGO_ENABLED": "0"}, check=True)
        return write_wheel(Path(wheel_directory), version, [_this_platform()], program, None)


def _this_platform() -> str:
    if sys.platform == "darwin":  # sysconfig may name a release, or two processors, that the program is not for
        return f"macosx_12_0_{os.uname().machine}"
    return re.sub(r"[-.]", "_", sysconfig.get_platform())


class UnsupportedOperation(Exception):
    """Tells a frontend to build the wheel directly."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The hook of PEP 517. The source is the repository."""
    raise UnsupportedOperation("taualign has no source distribution; build a wheel, or install from git")


def main(version: str, target: str, program: str, notices: str, folder: str) -> None:
    """Writes a release's wheel, and prints its path."""
    print(Path(folder, write_wheel(Path(folder), version, PLATFORMS[target], Path(program), Path(notices))))


if __name__ == "__main__":
    main(*sys.argv[1:])
