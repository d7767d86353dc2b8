import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import taualign


def test_words_have_the_programs_times(program, wav, text):
    printed = subprocess.check_output([program, "align", wav, "--text", text, "--format", "json"])
    want = json.loads(printed)
    got = taualign.align(wav, text)
    for tier in ("words", "phones", "sentences"):
        assert [(i.label, i.start, i.end) for i in getattr(got, tier)] == [
            (i["label"], i["start"], i["end"]) for i in want[tier]
        ]
    last = got.words[-1]
    assert (last.label, last.text, last.guessed) == ("man", "man.", False)
    assert last.end == pytest.approx(2.8, abs=0.15)
    assert 0.5 < last.fit <= 1
    assert (got.language, got.warnings, got.sentences[0].label) == ("en", [], text)
    assert pickle.loads(pickle.dumps(got)) == got


def test_every_key_of_the_programs_json_has_a_field(wav):
    got = taualign.align(wav, "He was not an ill dispozed [laughs] young man.", bursts=True, as_spoken=True)
    document = json.loads(got.json)
    assert [key for key in document if not hasattr(got, key)] == []
    keys = {key for tier in ("words", "phones", "marks", "bursts") for entry in document[tier] for key in entry}
    assert keys <= set(taualign.Interval.__dataclass_fields__)
    assert all("=" in rule.label for rule in got.tiers["rules"]) and got.tiers["rules"]
    assert [mark.label for mark in got.marks] == ["[laughs]"]
    assert [word.label for word in got.words if word.guessed] == ["dispozed"]


def test_a_transcript_may_be_a_file_or_lie_beside_the_audio(wav):
    transcript = wav.with_suffix(".txt")
    assert taualign.align(str(wav)) == taualign.align(wav, transcript) == taualign.align(wav, transcript.read_text())
    with pytest.raises(taualign.UsageError, match="pathlib"):
        taualign.align(wav, str(transcript))


@pytest.mark.parametrize("name", ["-", "--ipa", "naïve take; $1.wav"])
def test_names_and_text_are_never_flags(wav, text, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(wav, tmp_path / name)
    assert len(taualign.align(name, f"--“{text}”").words) == 8


def test_arrays_give_the_times_of_the_file(wav, text, samples):
    numpy = pytest.importorskip("numpy")
    want = taualign.align(wav, text)
    pair = numpy.stack([samples, samples])
    for array in (samples, samples / 32768, samples.astype(">i4") << 16, samples.astype("int64"), pair, pair.T):
        assert taualign.align(array, text, rate=16000) == want
    for array in (pair[None], (samples.astype(int) + 32768).astype("uint16")):
        assert taualign.align(array, text, rate=16000) == want
    assert taualign.align((samples >> 8).astype("int8"), text, rate=16000).warnings == []


def test_bad_arrays_are_refused(text, samples):
    for array, rate, cause in [
        (samples, None, "rate"),
        (samples, 16000.5, "whole number"),
        (samples, "16000", "whole number"),
        (samples.tobytes(), 16000, "decode it"),
        (samples[:40000].reshape(200, 200), 16000, "shape"),
        (samples.astype(complex), 16000, "complex"),
        (samples[:0], 16000, "the array"),
    ]:
        with pytest.raises(taualign.Error, match=cause):
            taualign.align(array, text, rate=rate)


def test_failures_carry_their_cause(wav, text, tmp_path):
    with pytest.raises(taualign.Error, match=r"^cannot read missing\.wav: "):
        taualign.align("missing.wav", text)
    with pytest.raises(taualign.Error, match="dispozed"):
        taualign.align(wav, "ill dispozed", strict=True)
    with pytest.raises(taualign.UsageError, match="neither"):
        taualign.align(wav, text, input="neither")
    with pytest.raises(taualign.UsageError, match="align_corpus"):
        taualign.align(tmp_path, text)
    for wrong, cause in [("", r"^the text: .*empty"), (text.split(), "is a list"), ("caf\udce9", "not decoded")]:
        with pytest.raises(taualign.Error, match=cause):
            taualign.align(wav, wrong)
    with pytest.raises(TypeError, match="langauge"):
        taualign.align(wav, text, langauge="en")


def test_a_missing_program_is_named(wav, monkeypatch):
    monkeypatch.setenv("TAUALIGN_PROGRAM", "nowhere/taualign")
    with pytest.raises(taualign.Error, match="cannot run nowhere"):
        taualign.align(wav)


def test_warnings_are_data(wav, text, tmp_path, capfd):
    cut = tmp_path / "cut.wav"
    cut.write_bytes(wav.read_bytes()[:-1000])
    (warning,) = taualign.align(cut, text).warnings
    assert "truncated" in warning.message
    assert capfd.readouterr() == ("", "")


def test_every_option_reaches_the_program(wav, text, tmp_path):
    dictionary = tmp_path / "own, words.dict"
    dictionary.write_text("man M AA1 N\n")
    rules = tmp_path / "own.rules"
    rules.write_text("th-fronting: TH > F\n")
    options = taualign.Options(
        language="en",
        model="english",
        dictionaries=[dictionary],
        input="words",
        speech_tiers=None,
        channel=1,
        shortest_pause=0.15,
        encoding="utf-8",
        whisper=None,
        syllables=True,
        trust=True,
        as_spoken=True,
        rules=rules,
        strict=True,
        ipa=False,
        bursts=True,
        jobs=1,
    )
    assert options.keys() == taualign.Options.__optional_keys__
    got = taualign.align(wav, text, **options)
    assert got.phones[-2].label == "AA1"
    assert got.bursts


def test_speech_tiers_are_chosen(wav, text, tmp_path):
    tier = '"IntervalTier"\n"{}"\n0\n2.99\n1\n0\n2.99\n"{}"\n'
    header = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n2.99\n<exists>\n2\n'
    grid = tmp_path / "a.TextGrid"
    grid.write_text(header + tier.format("Anna", text) + tier.format("Remarks", "read slowly and well"))
    assert len(taualign.align(wav, grid, speech_tiers=["Anna"]).words) == 8


def test_files_are_those_that_the_program_writes(program, wav, text, tmp_path):
    got = taualign.align(wav, text)
    for name in ("a.TextGrid", "a.srt", "a.csv"):
        subprocess.run([program, "align", wav, "--text", text, "-o", tmp_path / "direct" / name], check=True)
        got.write(tmp_path / name)
        assert (tmp_path / name).read_text() == (tmp_path / "direct" / name).read_text()
    assert got.textgrid() == (tmp_path / "a.TextGrid").read_text()
    with pytest.raises(taualign.Error, match="already"):
        got.write(tmp_path / "a.TextGrid")
    got.write(tmp_path / "a.TextGrid", tier="sentences", overwrite=True)
    assert text in (tmp_path / "a.TextGrid").read_text()


def test_durations_sum_to_the_frames(wav, text, samples):
    got = taualign.align(wav, text)
    frames = got.durations(hop=160, rate=16000)
    assert sum(frames.durations) == frames.frames == len(samples) // 160 + 1
    assert [label for label in frames.labels if label != "sil"] == [phone.label for phone in got.phones]
    assert got.durations(hop=160, rate=16000, framing="floor").frames == frames.frames - 1


def test_rows_make_a_table(wav, text):
    pandas = pytest.importorskip("pandas")
    got = taualign.align(wav, text)
    table = pandas.DataFrame(got.rows("phones"))
    assert list(table.label) == [phone.label for phone in got.phones]
    assert (table.end > table.start).all()


def test_the_module_runs_the_program_and_needs_no_numpy(wav):
    def python(*arguments):
        return subprocess.check_output([sys.executable, "-S", *arguments], cwd=Path(__file__).parent.parent, text=True)

    assert "disposed" in python("-m", "taualign", "align", wav)
    assert python("-c", f"import taualign; print(len(taualign.align({str(wav)!r}).words))") == "8\n"


def test_levels_know_each_other(wav, text):
    result = taualign.align(wav, text, syllables=True)
    vowel = next(phone for phone in result.phones if phone.label == "OW1")
    assert result.words[vowel.word].label == "disposed"
    assert result.syllables[vowel.syllable].stress == 1
    assert result.sentences[result.words[vowel.word].sentence].label == text
    assert 'name = "syllables"' in result.textgrid(tier=["syllables", "sentences"])


def test_write_never_replaces_an_input(wav, text, tmp_path):
    (tmp_path / "a.wav").write_bytes(wav.read_bytes())
    transcript = tmp_path / "a.txt"
    transcript.write_text(text)
    in_a_corpus = next(taualign.align_corpus(tmp_path)).alignment
    for result in (taualign.align(tmp_path / "a.wav"), taualign.align(wav, transcript), in_a_corpus):
        with pytest.raises(taualign.Error, match="is an input"):
            result.write(transcript, format="csv", overwrite=True)
    assert transcript.read_text() == text
