"""Finds when each word and phone of a recording was said.

>>> import taualign
>>> for word in taualign.align("speech.wav", "what was said").words:
...     print(word.start, word.end, word.label)

All the work is done by the taualign program, which is installed with this package.
"""

from ._align import align, align_corpus
from ._books import DataSet, make_clips, read_aloud
from ._options import Options
from ._program import Error, UsageError, find_program
from ._results import Alignment, AlignmentWarning, Durations, Interval, Row, Utterance

__all__ = [
    "Alignment",
    "AlignmentWarning",
    "DataSet",
    "Durations",
    "Error",
    "Interval",
    "Options",
    "Row",
    "UsageError",
    "Utterance",
    "align",
    "align_corpus",
    "find_program",
    "make_clips",
    "read_aloud",
]
