"""Whatever a file holds, it is read or clearly refused. Set EARMARK_FUZZ_SECONDS for a longer search."""

import gzip
import io
import os
import pickle
import random
import re
import subprocess
import sys
import tarfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.readers import WRITERS, talk, written
from corpus.readers import FORMATS, BadFile, ReadOptions, bundle_line, inspect_file, read_details, read_file
from corpus.readers.archives import is_archive, unpack

CAPPED = """
import resource, sys
from pathlib import Path
from corpus.readers import BadFile, archives, read_file
resource.setrlimit(resource.RLIMIT_AS, (400 << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
path = Path("upload")
try:
    archives.unpack(path, Path("out"), "upload") if archives.is_archive(path) else list(read_file(path))
except BadFile as refusal:
    print(refusal.cause)
"""
MEGABYTE = bytes(2**20)
TOKEN = re.compile(rb'"[^"\n]{0,40}"|[\d.:]+|\w+|[\[{][^\[\]{}]{0,200}[\]}]|\n|.', re.DOTALL)
ODD_VALUES = [
    *b'null true NaN -1 0 1e999 -Infinity 0.5 ""'.split(),
    *b'"\\u0000" "\\ud800" "NaN" "-1" "1e999" [] {} [[]] [null] 99:99 " , ; : <'.split(),
    *(b"9" * 400, b'"%s"' % (b"9" * 400), b"\n", b"\t", b"", b"\0", "²٣".encode()),
]


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in members.items():
            with archive.open(name, "w") as member:
                member.writelines(chunks)
    return file.getvalue()


def tar_bomb(name="zeros", kind=tarfile.REGTYPE):
    member = tarfile.TarInfo(name)
    member.size, member.type = 1000 * 2**20, kind
    return gzip.compress(member.tobuf()) + gzip.compress(MEGABYTE) * 1000


def entity_bomb():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    return f'<!DOCTYPE tt [<!ENTITY e0 "ha">{entities}]><tt><body><p>&e10;</p></body></tt>'.encode()


def doubling_pickle():
    value = ["x" * 1000]
    for _ in range(60):
        value = [value, value]
    return pickle.dumps(value)


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)


HOSTILE = {
    "zip bomb": (lambda: zipped({"zeros": [MEGABYTE] * 260}), "it unpacks to more than 256 MB"),
    "tar bomb": (tar_bomb, "it unpacks to more than 256 MB"),
    "hidden tar bomb": (lambda: tar_bomb(".zeros"), "it unpacks to more than 256 MB"),
    "tar header bomb": (lambda: tar_bomb(kind=tarfile.XHDTYPE), "one of its headers is larger"),
    "Word bomb": (
        lambda: zipped({"[Content_Types].xml": [], "word/document.xml": [MEGABYTE] * 101}),
        "it unpacks to more than the limit",
    ),
    "escaping path": (lambda: zipped({"../escaped": [b"x"]}), "“../escaped” points outside the archive"),
    "entity bomb": (entity_bomb, "the XML declares entities"),
    "outside entity": (
        lambda: b'<!DOCTYPE tt [<!ENTITY e SYSTEM "upload">]><tt>&e;</tt>',
        "the XML declares entities",
    ),
    "entity in Excel": (
        lambda: zipped({"[Content_Types].xml": [entity_bomb()], "xl/workbook.xml": []}),
        "the XML declares entities",
    ),
    "pickle with code": (lambda: pickle.dumps([MakesFolder()]), "the pickle holds code or objects"),
    "doubling pickle": (doubling_pickle, "the pickle repeats its own values"),
    "pickle with a huge memo": (lambda: b"\x80\x02Nr\xff\xff\xff\x7f.", "the pickle is not a list of"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps on memory and time need Linux")
@pytest.mark.parametrize("name", HOSTILE)
def test_refused_within_400_mb_and_five_seconds_of_cpu(tmp_path, name):
    make, cause = HOSTILE[name]
    (tmp_path / "upload").write_bytes(make())
    root = {"PYTHONPATH": str(Path(__file__).parents[3]), "PYTHONUTF8": "1"}
    printed = subprocess.check_output(
        [sys.executable, "-c", CAPPED], cwd=tmp_path, env=root, encoding="utf-8"
    )
    assert printed.startswith(cause)
    assert [path.name for path in tmp_path.iterdir()] == ["upload"]


def mutated(content, chance):
    if content.startswith(b"PK") and chance.random() < 0.7:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {name: [archive.read(name)] for name in archive.namelist() if "stylesWith" not in name}
        name = chance.choice(
            [name for name in members if re.search(r"(document|sheet1|Strings|talk)\.\w+$", name)]
        )
        return zipped(members | {name: [mutated(members[name][0], chance)]})
    tokens = TOKEN.findall(content)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(tokens))
        tokens[at] = chance.choice(
            [*chance.choices(ODD_VALUES, k=4), chance.choice(tokens), chance.randbytes(1)]
        )
    return b"".join(tokens)[: None if chance.random() < 0.95 else chance.randrange(len(content))]


def exercise(path, options):
    if is_archive(path):
        with TemporaryDirectory() as folder, suppress(BadFile):
            unpack(path, Path(folder), "upload")
    for look in (read_details, inspect_file):
        with suppress(BadFile):
            look(path, options=options)
    try:
        transcripts = list(read_file(path, options=options))
    except BadFile as refusal:
        return str(refusal)
    for transcript in transcripts:
        assert all(
            0 <= each.start_ms <= each.end_ms <= transcript.duration_ms for each in transcript.utterances
        )
        bundle_line(transcript).decode()
    return ""


def test_damaged_files_are_read_or_refused_in_one_line(tmp_path):
    seeds = [written(name, talk(2)) for name in WRITERS]
    seeds += [path.read_bytes() for path in sorted((Path(__file__).parent / "small").iterdir())]
    seeds += [zipped({"a/talk.vtt": seeds[1:2]}), b"id,title,split,media\na,Clouds,train,a.mp4\n"]
    seconds = float(os.environ.get("EARMARK_FUZZ_SECONDS", 0))
    if seconds and (samples := os.environ.get("EARMARK_SAMPLES")):
        seeds += [
            path.read_bytes()
            for path in Path(samples, "formats/files").iterdir()
            if path.stat().st_size < 15_000
        ]
    chance, deadline, tried, refused = random.Random(seconds), time.monotonic() + seconds, 0, 0
    while tried < 600 or time.monotonic() < deadline:
        (tmp_path / "upload").write_bytes(mutated(seeds[tried % len(seeds)], chance))
        forced = chance.choice(list(FORMATS)) if chance.random() < 0.15 else None
        message = exercise(tmp_path / "upload", ReadOptions(format=forced, keep_cuts=chance.random() < 0.3))
        assert "\n" not in message
        assert len(message) < 2000
        tried, refused = tried + 1, refused + bool(message)
    print(f"{tried:,} files, {refused:,} refused")
    assert 0 < refused < tried
