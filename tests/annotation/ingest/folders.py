"""Folders as leads have them."""

import io
import json
import zipfile

import av
from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Recording
from tests.cast import run_jobs

ODD_TABLE = "Cuando,Dijo\n0,Today we paint\n1,some clouds.\n3,Grab a brush.\n"


def vtt(words):
    return f"WEBVTT\n\n00:00.000 --> 00:02.000\n{words}\n"


def srt(words):
    return f"1\n00:00:00,000 --> 00:00:02,000\n{words}\n"


def info(title, **fields):
    return json.dumps({"id": "x", "title": title, "extractor": "youtube", "uploader": "Someone", **fields})


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def encoded(container, sound, picture=None):
    """A moment of silence, and of black."""
    file = io.BytesIO()
    with av.open(file, "w", format=container) as media:
        samples = av.AudioFrame(format="s16", layout="mono", samples=4800)
        samples.planes[0].update(bytes(samples.planes[0].buffer_size))
        samples.sample_rate = 48000
        frames = [(media.add_stream(sound, rate=48000), samples)]
        if picture:
            frames.append((media.add_stream(picture, rate=25), av.VideoFrame(64, 64, "yuv420p")))
        for stream, frame in frames:
            media.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def send(team, files, route="ingest", status=202, **fields):
    """Uploads {path: content}, and gives the finished job, or the refusal."""
    uploads = [SimpleUploadedFile(name.rpartition("/")[2], as_bytes(each)) for name, each in files.items()]
    body = {"files": uploads, "paths": json.dumps(list(files)), **fields}
    answer = team.lead.call("post", f"projects/streams/{route}/", body, status, format="multipart")
    run_jobs()
    return team.lead.call("get", f"jobs/{answer['id']}/") if status == 202 else answer


def outcomes(files):
    return {
        each["file"]: "failed" if each["error"] else "skipped" if each["skipped"] else "taken"
        for each in files
    }


def stored(*fields):
    return {key: tuple(rest) for key, *rest in Recording.objects.values_list("key", *fields)}
