"""Export then ingest loses nothing, and adds nothing."""

import gzip
import json
import tempfile
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.labels import ranked_labels
from annotation.releases.accepted import accepted_work
from corpus.recordings import utterances_of
from corpus.splits import place_recordings, start_plan
from corpus.splitting import SplitRule
from tests.cast import ABSTRACT, command, recording, summary, write_bundle
from workspace.models import Project

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
WORDS = TEXT.map("word {}".format)
SECONDS = st.integers(0, 90_000).map(lambda ms: ms / 1000)
TIMES = {"start": SECONDS, "end": SECONDS}
UTTERANCE = st.fixed_dictionaries(
    {"text": WORDS},
    optional=TIMES
    | {"speaker": TEXT, "words": st.lists(st.fixed_dictionaries({"text": TEXT}, optional=TIMES), max_size=2)},
)
DETAILS = dict.fromkeys(["title", "description", "licence"], TEXT) | {
    "group": st.just("series"),
    "split": st.just("test"),
    "language": st.sampled_from(["es", "ja"]),
    "source_url": st.just("https://example.org/talk"),
    "media": st.sampled_from(["talk.mp4", "https://example.org/talk.mp3"]),
    "duration": SECONDS,
}
AUTHORSHIP = {
    "annotator": st.sampled_from(["zoe", "yuri", "小林"]),
    "submitted_at": st.datetimes().map(lambda moment: moment.isoformat()),
    "active_seconds": SECONDS,
    "model_made": st.booleans(),
}


@st.composite
def recordings(draw):
    utterances = draw(st.lists(UTTERANCE, min_size=1, max_size=6))
    positions = st.lists(st.integers(0, len(utterances) - 1), max_size=3)
    sentences = st.lists(st.fixed_dictionaries({"text": WORDS, "utterances": positions}), max_size=2)
    marks = st.sampled_from([{}, {"off_topic": True}]) | st.fixed_dictionaries(
        {"keyphrases": st.lists(WORDS, max_size=2)}
    )
    segments = positions.flatmap(
        lambda firsts: st.tuples(*(marks.map({"first": first}.__or__) for first in sorted({0, *firsts})))
    )
    annotations = st.one_of(
        st.fixed_dictionaries({"task": st.just(task), **own}, optional=AUTHORSHIP | optional)
        for task, own, optional in [
            ("summary", {"extract": positions, "abstract": sentences}, {}),
            ("paragraphs", {"segments": segments}, {}),
            ("chapters", {"segments": segments}, {"paragraphs": segments}),
        ]
    )
    own = {"utterances": st.just(utterances), "annotations": st.lists(annotations, min_size=1, max_size=5)}
    return draw(st.fixed_dictionaries(own, optional=DETAILS))


def everything(slug):
    """What a project holds, read from its rows and not through the export."""
    project = Project.objects.get(slug=slug)
    stored = list(project.recordings.order_by("key"))
    splits = place_recordings(project, [each.pk for each in stored])[1]
    labels, _ = accepted_work(project)
    details = [
        "title",
        "description",
        "group",
        "language",
        "source_url",
        "licence",
        "duration_ms",
        "media_name",
    ]
    columns = [
        "kind",
        "clip__number",
        "annotator",
        "content",
        "figures",
        "submitted_at",
        "active_ms",
        "model_made",
    ]
    return project.clip_seconds, {
        each.key: {
            "details": [getattr(each, name) for name in details],
            "split": splits[each.pk],
            "utterances": utterances_of(each),
            "labels": list(ranked_labels(project).filter(recording=each).values_list(*columns)),
            "bases": [label.basis for label in labels[each.pk, "chapters"]],
            "abstracts": list(each.abstracts.order_by("id").values_list("annotator", "sentences")),
        }
        for each in stored
    }


def assert_round_trip(slug, bundle):
    before = everything(slug)
    command("export", slug, "--out", bundle)
    command("ingest", "copy", bundle)
    again = command("ingest", slug, bundle)
    assert everything("copy") == before
    assert [each["updated"] for each in again["files"]] == [0]
    assert (again["recordings"], again["labels"], everything(slug)) == (0, 0, before)


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(st.lists(recordings(), min_size=1, max_size=3), st.sampled_from([10, 45, 300]), st.integers(0, 9))
def test_export_then_ingest_loses_nothing_and_adds_nothing(team, lines, clip_seconds, seed):
    with tempfile.TemporaryDirectory() as scratch, transaction.atomic():
        given = [line | {"id": f"talk-{number}"} for number, line in enumerate(lines)]
        command(
            "ingest", "first", write_bundle(Path(scratch, "in.jsonl"), given), "--clip-seconds", clip_seconds
        )
        start_plan(Project.objects.get(slug="first"), SplitRule(1, 1, 1, seed=seed, use_declared=seed > 4))
        assert_round_trip("first", Path(scratch, "out.jsonl"))
        transaction.set_rollback(True)


def test_work_from_queues_survives_with_the_paragraphs_that_chapters_were_made_on(team, tmp_path):
    def cuts(*firsts):
        return {"segments": [{"first": first, "off_topic": True} for first in firsts]}

    team.ingest(recording("talk", clips=2, annotations=[summary("zoe", [1], abstract="Whole.")]))
    summaries, paragraphs = team.queue(), team.queue("paragraphs", pool=["annotator"])
    first = team.annotator.claim(summaries)
    team.annotator.submit(first)
    team.annotator.submit(team.annotator.claim(summaries), {"chitchat": True})
    team.annotator.submit(first, {"extract": [2, 3], "abstract": f"{ABSTRACT}\n\nCorrected."})
    cut = team.annotator.claim(paragraphs)
    team.annotator.submit(cut, cuts(0, 4, 9))
    team.colleague.submit(team.colleague.claim(team.queue("chapters")), cuts(0, 9))
    team.annotator.submit(cut, cuts(0, 7))

    assert_round_trip("streams", tmp_path / "streams.jsonl.gz")

    [basis] = everything("copy")[1]["talk"]["bases"]
    assert [segment.first for segment in basis.segments] == [0, 4, 9]


def test_the_api_sends_what_the_command_writes_and_speakers_can_be_replaced(team, tmp_path):
    team.ingest({"id": "talk", "utterances": [{"speaker": "Ada", "text": "I am Ada."}]})
    command("export", "streams", "--out", tmp_path / "out.jsonl.gz", "--replace-speakers")
    sent = team.lead.get("/api/v1/projects/streams/export/bundle/?replace_speakers=true").getvalue()
    assert sent == gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes())
    assert [(each["speaker"], each["text"]) for each in json.loads(sent)["utterances"]] == [
        ("Speaker 1", "I am Ada.")
    ]


@pytest.mark.parametrize(("name", "cause"), [("bundle.jsonl", "exists already"), ("out.xlsx", "must end in")])
def test_a_file_is_never_overwritten_or_misnamed(team, name, cause):
    team.ingest(recording("talk"))
    with pytest.raises(CommandError, match=cause):
        command("export", "streams", "--out", team.folder / name)
