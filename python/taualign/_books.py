"""Making a data set of clips, or a book that reads itself aloud."""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from ._options import Options, StrPath, align_flags, flags
from ._program import operand, run_batch

if TYPE_CHECKING:
    from typing_extensions import Unpack

Manifest = Literal["nemo", "kaldi", "lhotse"]


@dataclass(frozen=True, slots=True)
class DataSet:
    """A folder of clips."""

    folder: Path
    summary: str
    """The hours that it keeps, those that it leaves out, and why."""
    clips: list[dict[str, str]] = field(repr=False)
    """The rows of its `metadata.csv`."""
    report: list[dict[str, str]] = field(repr=False)
    """A row for each recording of a folder, and for each part of the book that none reads."""


def make_clips(
    recordings: StrPath,
    text: StrPath | None = None,
    *,
    folder: StrPath,
    length: tuple[float, float] | None = None,
    rate: int | None = None,
    manifests: Sequence[Manifest] = (),
    tier: Literal["sentences", "lines"] = "sentences",
    overwrite: bool = False,
    **options: Unpack[Options],
) -> DataSet:
    """Aligns recordings, and cuts them into clips.

    Args:
        recordings: One, a folder of a book's tracks, or a corpus.
        text: The path of the book or the transcript; nothing for a corpus.
        folder: Where the clips and their lists go.
        length: The least and the most seconds of a clip; without it, each is a whole sentence.
        rate: Samples a second in the clips.
        manifests: The tools to write lists for.
        tier: What a clip is made of.
        overwrite: Replace the clips that the folder has of these recordings.
        options: See `Options`.
    """
    cutting = flags(
        clips=operand(folder),
        clip_length=length and f"{length[0]}-{length[1]}",
        rate=rate,
        manifest=",".join(manifests) or None,
        tier=tier,
        overwrite=overwrite,
    )
    sources = [recordings] if text is None else [recordings, text]
    with tempfile.TemporaryDirectory(prefix="taualign-") as scratch:
        writing = flags(output=scratch + os.sep, format="csv")
        messages = run_batch(["align", *align_flags(options), *cutting, *writing, "--", *map(operand, sources)])
        report = _rows(Path(scratch, "taualign-report.tsv"), "\t")
    summary = "".join(messages[-1].partition("The data set keeps")[1:]) if messages else ""
    return DataSet(Path(folder), summary, _rows(Path(folder, "metadata.csv"), ","), report)


def _rows(path: Path, separator: str) -> list[dict[str, str]]:
    if not path.exists():
        return []
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def read_aloud(
    tracks: StrPath,
    book: StrPath,
    output: StrPath,
    *,
    tier: Literal["sentences", "words"] = "sentences",
    overwrite: bool = False,
    **options: Unpack[Options],
) -> list[str]:
    """Writes an EPUB again with its tracks in it, lit by sentence or by word.

    Returns:
        Lines that name each track that failed, and each part of the book that none reads.
    """
    writing = flags(output=operand(output), tier=tier, overwrite=overwrite)
    return run_batch(["align", *align_flags(options), *writing, "--", operand(tracks), operand(book)])[:-1]
