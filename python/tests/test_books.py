import shutil
import zipfile

import pytest

import taualign

UNREAD = "Seven purple giraffes jumped quickly over every frozen bridge near the harbour."


@pytest.fixture
def tracks(tmp_path, clips):
    folder = tmp_path / "my tracks"
    folder.mkdir()
    shutil.copy(clips / "leisure.flac", folder / "10.flac")
    shutil.copy(clips / "amiable.flac", folder / "2.flac")
    return folder


@pytest.fixture
def book(tmp_path, clips):
    path = tmp_path / "book.txt"
    path.write_text("\n\n".join([(clips / "leisure.txt").read_text(), UNREAD, (clips / "amiable.txt").read_text()]))
    return path


@pytest.fixture
def data(tmp_path, tracks, book):
    return taualign.make_clips(
        tracks, book, folder=tmp_path / "set", length=(1, 15), rate=22050, manifests=["nemo", "kaldi", "lhotse"]
    )


def test_tracks_come_in_natural_order_each_with_its_passage(tracks, book):
    found = list(taualign.align_corpus(tracks, book=book))
    assert [(one.id, one.alignment.words[0].label) for one in found] == [("2", "He"), ("10", "And")]


def test_a_data_set_says_what_it_keeps(data):
    assert "mister" in data.clips[0]["normalized_text"].lower()
    assert "without a warning" in data.summary
    assert [UNREAD in row["details"] for row in data.report if row["status"] == "unread"] == [True]


def test_lhotse_loads_and_validates_it(data):
    lhotse = pytest.importorskip("lhotse")
    recordings = lhotse.load_manifest(data.folder / "recordings.jsonl.gz")
    supervisions = lhotse.load_manifest(data.folder / "supervisions.jsonl.gz")
    lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
    cut = list(lhotse.CutSet.from_manifests(recordings=recordings, supervisions=supervisions))[-1]
    words = list(cut.trim_to_alignments("word"))
    assert [word.supervisions[0].text for word in words][:3] == ["He", "might", "even"]
    assert all(word.load_audio().size > 0 for word in words)
    assert len(lhotse.kaldi.load_kaldi_data_dir(data.folder, 22050)[1]) == len(supervisions)


def test_audiofolder_loads_it(data, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    # Version 3 of datasets reads any CSV through pandas, and does not know pandas 3's own type of string.
    with pytest.importorskip("pandas").option_context("future.infer_string", False):
        loaded = datasets.load_dataset("audiofolder", data_dir=str(data.folder), cache_dir=str(tmp_path), split="train")
    assert list(loaded["normalized_text"]) == [clip["normalized_text"] for clip in data.clips]
    assert loaded[0]["audio"]["sampling_rate"] == 22050


def test_a_book_reads_itself_aloud(tmp_path, text, wav):
    parts = {
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
        "a.opf": '<package version="3.0"><metadata/><manifest><item id="a" href="a.xhtml" '
        'media-type="application/xhtml+xml"/></manifest><spine><itemref idref="a"/></spine></package>',
        "a.xhtml": f"<html><head/><body><p>{UNREAD}</p><p>{text}</p></body></html>",
    }
    with zipfile.ZipFile(tmp_path / "in.epub", "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    mp3 = wav.parents[1] / "audio" / "testdata" / "austen.mp3"
    notes = taualign.read_aloud(mp3, tmp_path / "in.epub", tmp_path / "out.epub", tier="words")
    with zipfile.ZipFile(tmp_path / "out.epub") as archive:
        assert archive.read("aloud/001.smil").count(b"<par>") == 8
    assert len(notes) == 1
    assert UNREAD in notes[0]
