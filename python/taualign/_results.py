"""The program's JSON as typed objects."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from ._options import StrPath, flags
from ._program import Error, UsageError, operand, run

Tier = Literal["words", "syllables", "phones", "sentences", "lines", "marks", "bursts"]
Row = dict[str, str | float | bool | None]
_TIERS: tuple[Tier, ...] = ("words", "syllables", "phones", "sentences", "lines", "marks", "bursts")


@dataclass(frozen=True, slots=True)
class Interval:
    """A word, syllable, phone, sentence, line, mark or burst. Times are in seconds."""

    label: str
    start: float
    end: float
    confidence: float
    """From 0 to 1: whether the times are right."""
    fit: float | None = None
    """The probability that this word or phone is what was said."""
    text: str | None = None
    """A word as it was typed, with its punctuation."""
    heard: str | None = None
    """The phone that was heard in place of this one."""
    speaker: str | None = None
    guessed: bool = False
    """No dictionary has the word."""
    skipped: bool = False
    """The word was not found in the audio, and has no length."""
    word: int | None = None
    """The index in `Alignment.words` of a phone's or a syllable's word; and so for the next three."""
    syllable: int | None = None
    sentence: int | None = None
    line: int | None = None
    said: str | None = None
    """The words that the audio chose for a number or an abbreviation."""
    language: str | None = None
    """That of a word that is not in the alignment's."""
    stress: int | None = None
    """A syllable's: 0, 1 for primary or 2 for secondary."""
    tone: int | str | None = None
    """A syllable's: a number, or else tone letters."""
    end_confidence: float | None = None
    """That of a phone's end, as `confidence` is of its start."""

    @property
    def duration(self) -> float:
        """The length in seconds."""
        return self.end - self.start


@dataclass(frozen=True, slots=True)
class AlignmentWarning:
    """A doubt about a stretch of an alignment. It is data, and is never raised."""

    kind: str
    message: str
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class Durations:
    """Labels, pauses included, with their lengths in frames. None is 0, and they sum to `frames`."""

    labels: list[str]
    durations: list[int]
    frames: int
    hop: int
    rate: int


_REAL = ("start", "end", "confidence", "fit")
_Record = TypeVar("_Record", Interval, AlignmentWarning, Durations)


def _record(kind: type[_Record], entry: Mapping[str, Any]) -> _Record:
    """Passes over the keys that a later release may add."""
    known = [name for name in kind.__dataclass_fields__ if name in entry]
    values: dict[str, Any] = {name: float(entry[name]) if name in _REAL else entry[name] for name in known}
    return kind(**values)


@dataclass(frozen=True, slots=True)
class Alignment:
    """When each part of a transcript was said."""

    duration: float
    confidence: float
    language: str | None
    warnings: list[AlignmentWarning]
    words: list[Interval] = field(repr=False)
    phones: list[Interval] = field(repr=False)
    sentences: list[Interval] = field(repr=False)
    lines: list[Interval] = field(repr=False)
    marks: list[Interval] = field(repr=False)
    bursts: list[Interval] = field(repr=False)
    tiers: dict[str, list[Interval]] = field(repr=False)
    """The other tiers by name, such as the rules of `as_spoken`, or a TextGrid's own."""
    json: str = field(repr=False, compare=False)
    """All that the program returned, from which files and durations are made."""
    syllables: list[Interval] = field(repr=False, default_factory=list)
    match: float | None = None
    """The probability that the text is this recording's."""
    language_guessed: bool = False
    """Nobody named the language."""
    _inputs: tuple[str, ...] = field(repr=False, compare=False, default=())

    @classmethod
    def from_json(cls, text: str, inputs: Iterable[StrPath] = ()) -> Alignment:
        """Reads what `taualign align --format json` wrote, from files that `write` must never replace."""
        document = json.loads(text)
        return cls(
            _inputs=tuple(os.path.abspath(path) for path in inputs),
            duration=float(document["duration"]),
            confidence=float(document["confidence"]),
            language=document.get("language"),
            language_guessed=document.get("language_guessed", False),
            match=document.get("match"),
            warnings=[_record(AlignmentWarning, entry) for entry in document["warnings"]],
            tiers={
                tier["name"]: [_record(Interval, entry) for entry in tier["intervals"]]
                for tier in document.get("tiers", ())
            },
            json=text,
            **{tier: [_record(Interval, entry) for entry in document.get(tier, ())] for tier in _TIERS},
        )

    def rows(self, tier: Tier = "words") -> list[Row]:
        """A dictionary for each interval, as `pandas.DataFrame` takes them."""
        if tier not in _TIERS:
            raise UsageError(f"there is no tier {tier!r}; choose from {', '.join(_TIERS)}")
        return [{name: getattr(each, name) for name in Interval.__dataclass_fields__} for each in getattr(self, tier)]

    def textgrid(self, *, tier: Tier | Sequence[Tier] | None = None) -> str:
        """The text of a Praat TextGrid of words and phones, and of sentences or lines if `tier` says so."""
        return self._convert(format="textgrid", tier=tier)

    def write(
        self,
        path: StrPath,
        *,
        format: str | None = None,
        tier: Tier | Sequence[Tier] | None = None,
        rate: int | None = None,
        overwrite: bool = False,
    ) -> None:
        """Saves a file in the format that its name tells. Formats that count samples need the `rate`."""
        if os.path.exists(path) and any(os.path.exists(one) and os.path.samefile(path, one) for one in self._inputs):
            raise Error(f"{os.fspath(path)} is an input, so it is never replaced; name another file to write")
        self._convert(output=operand(path), format=format, tier=tier, rate=rate, overwrite=overwrite)

    def durations(
        self,
        *,
        hop: int,
        rate: int,
        framing: Literal["centred", "floor", "ceiling"] = "centred",
        tier: Tier = "phones",
    ) -> Durations:
        """Whole numbers of frames of `hop` samples at `rate`, for speech synthesis."""
        printed = self._convert(format="durations", hop=hop, rate=rate, framing=framing, tier=tier)
        return _record(Durations, json.loads(printed))

    def _convert(self, tier: Tier | Sequence[Tier] | None, **options: object) -> str:
        tiers = tier if tier is None or isinstance(tier, str) else ",".join(tier)
        return run(["convert", *flags(tier=tiers, **options), "-"], self.json)


@dataclass(frozen=True, slots=True)
class Utterance:
    """What became of one input of a corpus."""

    input: str
    """The recording's path, or that of a file that could not be used."""
    id: str | None
    """Its name within the corpus, without an extension."""
    speaker: str | None
    offset: float
    """The second of the recording from which the times count."""
    error: str | None
    """Why there is no alignment."""
    _alignment: Alignment | None = field(repr=False)

    @classmethod
    def from_json(cls, line: str, inputs: Iterable[StrPath] = ()) -> Utterance:
        """Reads a line of what `taualign align CORPUS --format json -o -` prints."""
        entry = json.loads(line)
        read = [*inputs, entry["input"], entry.get("transcript", "")]
        return cls(
            input=entry["input"],
            id=entry.get("id"),
            speaker=entry.get("speaker"),
            offset=float(entry.get("offset", 0)),
            error=entry.get("error"),
            _alignment=Alignment.from_json(json.dumps(entry["alignment"]), read) if "alignment" in entry else None,
        )

    @property
    def alignment(self) -> Alignment:
        """Raises `Error`, with the cause, if the input failed."""
        if self._alignment is None:
            raise Error(self.error)
        return self._alignment

    def rows(self, tier: Tier = "words") -> list[Row]:
        """The alignment's rows, each with the utterance's `id`, and its speaker unless the row has its own."""
        return [{"id": self.id, **row, "speaker": row["speaker"] or self.speaker} for row in self.alignment.rows(tier)]
