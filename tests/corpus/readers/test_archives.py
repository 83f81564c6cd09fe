import io
import tarfile
import zipfile

import pytest

from benchmarks.readers import talk, written
from corpus.readers import BadFile, archives
from corpus.readers.archives import is_archive, unpack


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members, packing="gz", kind=tarfile.REGTYPE):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=f"w:{packing}") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(content), kind
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


@pytest.fixture
def unpacked(tmp_path):
    def unpacked(content):
        (tmp_path / "upload").write_bytes(content)
        assert is_archive(tmp_path / "upload")
        paths = unpack(tmp_path / "upload", tmp_path / "out", "talks.zip")
        return {path.relative_to(tmp_path / "out").as_posix(): path.read_bytes() for path in paths}

    return unpacked


@pytest.mark.parametrize("packing", ["zip", "", "gz", "bz2", "xz"])
def test_files_come_out_without_the_systems_litter(unpacked, packing):
    members = {
        "./w1\\é.vtt": b"a",
        "__MACOSX/w1/._a": b"",
        "w1/.DS_Store": b"",
        "in.zip": zipped({"b.srt": b"b"}),
    }
    content = zipped(members) if packing == "zip" else tarred(members, packing)
    assert unpacked(content) == {"in.zip/b.srt": b"b", "w1/é.vtt": b"a"}


@pytest.mark.parametrize("name", ["typed.docx", "table.xlsx", "captions.vtt"])
def test_documents_are_not_archives(tmp_path, name):
    (tmp_path / "upload").write_bytes(written(name, talk(1)))
    assert not is_archive(tmp_path / "upload")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tarred({"a": b"a", "/b": b"b"}), "“/b” points outside the archive"),
        (zipped({"a\\..\\..\\b": b"b"}), "points outside the archive"),
        (tarred({"a": b""}, kind=tarfile.SYMTYPE), "“a” is a link"),
        (tarred({"a": b"a", "./a": b"b"}), "holds “a” twice"),
        (zipped({"3": zipped({"2": zipped({"1": zipped({"a": b""})})})}), "more than 3 deep"),
        (zipped({str(number): b"" for number in range(11)}), "more than the limit of 10 files"),
        (zipped({"a": b"a"})[:-9], "damaged or cut short"),
        (tarred({"a": b"a" * 9999}, "")[:2000], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_leaves_no_file(unpacked, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 10)
    with pytest.raises(BadFile, match=cause):
        unpacked(content)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["upload"]
