"""Finding the program, running it, and turning its failures into exceptions."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Generator, Sequence
from importlib import metadata
from pathlib import Path

_NAME = "taualign.exe" if sys.platform == "win32" else "taualign"
_INPUT_FAILED = 1
_WRONG_USAGE = 2


class Error(Exception):
    """The program failed. The message gives the file, the cause and the remedy."""


class UsageError(Error, ValueError):
    """An argument or an option is wrong."""


def find_program() -> str:
    """The program's path: TAUALIGN_PROGRAM, the one installed with this package, or the one on PATH."""
    found = os.environ.get("TAUALIGN_PROGRAM") or _installed_program() or shutil.which(_NAME)
    if not found:
        raise Error("the taualign program is missing; reinstall the package, or set TAUALIGN_PROGRAM to its path")
    return found


@functools.cache
def _installed_program() -> str | None:
    site = Path(__file__).parent.parent
    places = [site / "bin" / _NAME]  # after pip install --target
    for distribution in metadata.distributions(name="taualign", path=[str(site)]):
        places += [Path(file.locate()) for file in distribution.files or () if file.name == _NAME]
    return next((str(place.resolve()) for place in places if place.is_file()), None)


def operand(path: str | os.PathLike[str]) -> str:
    """Keeps a file named - from standing for standard input or output."""
    name = os.fspath(path)
    return os.path.join(os.curdir, name) if name == "-" else name


def _failure(status: int, messages: bytes) -> Error:
    text = messages.decode(errors="replace").strip()
    _, marked, cause = f"\n{text}".rpartition("\ntaualign: ")
    if status == _WRONG_USAGE and marked:
        return UsageError(cause.partition("\nSee `")[0])
    return Error(cause.strip() or f"the taualign program ended with status {status}")


def _start(arguments: Sequence[str], messages: int) -> subprocess.Popen[bytes]:
    program = find_program()
    try:
        return subprocess.Popen([program, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=messages)
    except OSError as cause:
        raise Error(f"cannot run {program}: {cause.strerror}") from cause


def run(arguments: Sequence[str], piped: str = "") -> str:
    """Returns what the program prints."""
    status, output, messages = _finish(arguments, piped)
    if status != 0:
        raise _failure(status, messages)
    return output.decode()


def run_batch(arguments: Sequence[str]) -> list[str]:
    """Returns the program's messages, also if some of its inputs failed."""
    status, _, messages = _finish(arguments, "")
    _check_batch(status, messages)
    return messages.decode(errors="replace").splitlines()


def _check_batch(status: int, messages: bytes) -> None:
    if status != 0 and (status != _INPUT_FAILED or b"\ntaualign: " in b"\n" + messages):
        raise _failure(status, messages)


def _finish(arguments: Sequence[str], piped: str) -> tuple[int, bytes, bytes]:
    try:
        data = piped.encode()
    except UnicodeEncodeError as cause:
        raise UsageError("the text has bytes that were not decoded; read it in its own encoding") from cause
    with _start(arguments, subprocess.PIPE) as process:
        try:
            output, messages = process.communicate(data)
        finally:
            process.kill()
    return process.returncode, output, messages


def stream(arguments: Sequence[str]) -> Generator[bytes, None, None]:
    """Yields each line as the program prints it. Closing the generator ends the program."""
    # A second pipe could fill while the first is being read.
    with tempfile.TemporaryFile() as log, _start(arguments, log.fileno()) as process:
        try:
            yield from (line for line in process.stdout or () if line.endswith(b"\n"))
            status = process.wait()
        finally:
            process.kill()
        log.seek(0)
        messages = log.read()
    _check_batch(status, messages)  # inputs that failed have had their lines
