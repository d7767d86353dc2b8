"""Aligning one recording, or a corpus."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ._arrays import Samples, write_wav
from ._options import Options, StrPath, align_flags, files_in, flags
from ._pairs import Manifest, Pair, names_a_file
from ._program import Error, UsageError, operand, run, stream
from ._results import Alignment, Utterance

if TYPE_CHECKING:
    from typing_extensions import Unpack


def align(
    audio: StrPath | Samples,
    text: str | os.PathLike[str] | None = None,
    *,
    rate: int | None = None,
    **options: Unpack[Options],
) -> Alignment:
    """Aligns a recording with what was said.

    Args:
        audio: A file, or an array of samples with their `rate`.
        text: The words or phones, as a string; a transcript file, as a `Path`; or
            nothing, for the transcript beside the recording.
        rate: Samples a second, for an array.
        options: See `Options`.

    Raises:
        Error: The recording or the transcript cannot be read or aligned.
    """
    command = ["align", "--format=json", *align_flags(options), "--"]
    if isinstance(audio, str | os.PathLike):
        if rate is not None:
            raise UsageError("a file states its own rate; give one only with an array")
        if os.path.isdir(audio):
            raise UsageError(f"{os.fspath(audio)} is a folder; use align_corpus")
        return _align_file(command, audio, text, files_in(options))
    if isinstance(audio, bytes | bytearray) or hasattr(audio, "read"):
        raise UsageError("give the recording's path, or decode it and give its samples and their rate")
    if rate is None or text is None:
        raise UsageError("an array needs a text and a rate, as in align(samples, text, rate=16000)")
    with tempfile.TemporaryDirectory(prefix="taualign-") as folder:
        wav = Path(folder, "array.wav")
        write_wav(wav, audio, rate)
        with _calling(str(wav), "the array"):
            return _align_file(command, wav, text, files_in(options))


def _align_file(
    command: list[str], audio: StrPath, text: str | os.PathLike[str] | None, inputs: list[StrPath]
) -> Alignment:
    if text is None or isinstance(text, os.PathLike):
        files = [audio] if text is None else [audio, text]
        line = run([*command[:-1], "--with-inputs", "--", *map(operand, files)])
        return Utterance.from_json(line, inputs).alignment
    if not isinstance(text, str):
        raise UsageError(f"the text is a {type(text).__name__}; give a string, or the pathlib.Path of a transcript")
    if names_a_file(text):
        raise UsageError(f"a string is taken as the words themselves; to read that file, pass pathlib.Path({text!r})")
    with _calling("standard input", "the text"):
        return Alignment.from_json(run([*command, operand(audio), "-"], text), [*inputs, audio])


@contextlib.contextmanager
def _calling(name: str, known_as: str) -> Iterator[None]:
    """Words an error by what the caller gave, and not by what the program was given."""
    try:
        yield
    except Error as error:
        error.args = (str(error).replace(name, known_as),)
        raise


def align_corpus(
    corpus: StrPath | Iterable[Pair],
    *,
    book: StrPath | None = None,
    shard: tuple[int, int] | None = None,
    **options: Unpack[Options],
) -> Generator[Utterance, None, None]:
    """Aligns a corpus on all cores, and yields each utterance in turn. Nothing is written.

    The work starts with the first result that is asked for, keeps only a little
    ahead, and ends when the generator is closed or dropped. An input that fails
    is yielded too, with its `error`, and does not stop the others.

    Args:
        corpus: A folder, a manifest, or pairs of a recording's path and its text, as for `align`.
        book: The one text that all the tracks in the folder read.
        shard: (I, N), to align only part I of N, counting from 1.
        options: See `Options`.

    Raises:
        Error: The corpus as a whole, the model or a dictionary cannot be read.
    """
    part = None if shard is None else f"{shard[0]}/{shard[1]}"
    command = ["align", "--format=json", "--output=-", *flags(shard=part), *align_flags(options), "--"]
    if book is not None and not isinstance(corpus, str | os.PathLike):
        raise UsageError("a book's tracks are a folder, and not pairs")
    return _utterances(command, corpus, [] if book is None else [book], files_in(options))


def _utterances(
    command: list[str], corpus: StrPath | Iterable[Pair], book: list[StrPath], inputs: list[StrPath]
) -> Generator[Utterance, None, None]:
    if isinstance(corpus, str | os.PathLike):
        yield from _read(command, [corpus, *book], inputs)
        return
    with tempfile.TemporaryDirectory(prefix="taualign-") as folder:
        manifest = Manifest(Path(folder, "pairs.jsonl"), corpus)
        if manifest.recordings:
            with contextlib.closing(_read(command, [manifest.path], inputs)) as utterances:
                yield from map(manifest.as_pair, utterances)


def _read(command: list[str], sources: list[StrPath], inputs: list[StrPath]) -> Generator[Utterance, None, None]:
    corpus = sources[0]
    with contextlib.closing(stream([*command, *map(operand, sources)])) as lines:
        for line in lines:
            if not line.startswith((b'{"id":', b'{"input":')):
                raise UsageError(f"{os.fspath(corpus)} is not a folder or a manifest; for one recording, use align")
            yield Utterance.from_json(line.decode(), [*sources, *inputs])
