"""Keyword arguments as the program's flags."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What `align` and `align_corpus` take. Each is the flag of that name; `syllables` is a `--tier`."""

    language: StrPath | None
    model: StrPath | None
    whisper: StrPath | None
    dictionaries: StrPath | Sequence[StrPath] | None
    input: Literal["auto", "words", "phones"] | None
    speech_tiers: str | Sequence[str] | None
    channel: int | None
    shortest_pause: float | Literal["none"] | None
    encoding: str | None
    syllables: bool
    trust: bool
    as_spoken: bool
    rules: StrPath | None
    strict: bool
    ipa: bool
    bursts: bool
    jobs: int | None


def flags(**values: object) -> list[str]:
    """Spells each value that is set. With the equals sign, no value can pass for a flag."""
    spelled = []
    for name, value in values.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            spelled.append(flag)
        elif value is not None and value is not False:
            spelled.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return spelled


def align_flags(options: Mapping[str, object]) -> list[str]:
    """Spells `Options`."""
    for name in options.keys() - Options.__optional_keys__:
        raise TypeError(f"there is no option {name!r}; choose from {', '.join(sorted(Options.__optional_keys__))}")
    values = dict(options)
    dictionaries = _listed(values.pop("dictionaries", None))
    values["speech_tiers"] = ",".join(map(str, _listed(values.get("speech_tiers")))) or None
    values["tier"] = "syllables" if values.pop("syllables", False) else None
    pause = values.get("shortest_pause")
    if pause is not None and not isinstance(pause, str):
        values["shortest_pause"] = "none" if pause == math.inf else f"{pause:f}s"
    return flags(**values) + [flag for path in dictionaries for flag in flags(dict=path)]


def files_in(options: Mapping[str, object]) -> list[StrPath]:
    """What the options may have the program read."""
    named = [options.get("language"), options.get("model"), options.get("rules"), *_listed(options.get("dictionaries"))]
    return [path for path in named if isinstance(path, str | os.PathLike)]


def _listed(value: object) -> Sequence[object]:
    if value is None:
        return []
    return value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
