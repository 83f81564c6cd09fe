import json

import pytest

from corpus.readers import BadFile, ReadOptions, read_file


@pytest.fixture
def read(tmp_path):
    """Reads bytes, text or a JSON value as an upload, which is stored under a name that says nothing."""

    def read(content, name="talk.txt", language="en", **options):
        if not isinstance(content, bytes | str):
            content = json.dumps(content)
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_file(path, name=name, language=language, options=ReadOptions(**options)))

    return read


@pytest.fixture
def said(read):
    """The start, end, speaker and text of each utterance in a file of one recording."""

    def said(content, **options):
        [transcript] = read(content, **options)
        return [(each.start_ms, each.end_ms, each.speaker, each.text) for each in transcript.utterances]

    return said


@pytest.fixture
def refusal(read):
    def refusal(content, **options):
        with pytest.raises(BadFile) as caught:
            read(content, **options)
        return caught.value.line, caught.value.cause

    return refusal
