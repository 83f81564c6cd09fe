"""`hierarchy` through `predict`, `heuristic` and its job, on tiny models."""

import io
import json

import msgspec
import pytest
from django.core.management import CommandError, call_command

from models_bench.hierarchy.coreference import Mention
from models_bench.hierarchy.heuristic import BertScore
from models_bench.hierarchy.settings import PRESETS, Settings
from models_bench.hierarchy.summarizer import Passage, Summarizer
from tests.cast import command, recording, run_jobs, write_bundle
from tests.feed import Feed
from tests.models_bench.keyphrase.neural.tiny_models import build_tiny_generator
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.jobs.perform import perform
from workspace.progress import QUIET


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    summarizer, embedder = tmp_path_factory.mktemp("summarizer"), tmp_path_factory.mktemp("embedder")
    build_tiny_generator("t5", summarizer)
    build_tiny_encoder(embedder)
    return {"summarizer": str(summarizer), "embedder": str(embedder), "output_tokens": 6, "plain_words": 3}


@pytest.fixture
def tiny_by_default(tiny, monkeypatch):
    monkeypatch.setitem(PRESETS, "default", Settings(**tiny))


def predict(*arguments):
    printed = io.StringIO()
    call_command("predict", *map(str, arguments), stdout=printed)
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def pairs(sentences, spoken):
    return [[Mention(at, "it"), Mention(at + 1, "it")] for at in range(0, len(sentences) - 1, 2)]


def test_predict_gives_three_levels_with_the_models_that_it_is_set_to(tiny, tmp_path):
    file = write_bundle(
        tmp_path / "talks.jsonl", [{"id": "talk", "utterances": [{"text": "Bees dance daily."}] * 4}]
    )
    settings = tiny | {"coreference": f"{__name__}:pairs"}
    [row] = predict(
        "hierarchy",
        file,
        "--preset",
        "paper",
        "--set=least_mentions=2",
        *(f"--set={name}={value}" for name, value in settings.items()),
    )
    assert row["recording"] == "talk"
    assert [[item["utterances"] for item in row[level]] for level in ("long", "medium", "short")] == [
        [[0, 1], [2, 3]],
        [[0, 1, 2, 3]],
        [[0, 1, 2, 3]],
    ]


@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        (["hierarchy", "--set", "coreference=no.such:thing"], "must be `rule` or"),
        (["hierarchy", "--set", "linkage=ward"], "A setting is wrong"),
        (["longest", "--preset", "paper"], "takes no preset"),
    ],
)
def test_a_wrong_setting_is_refused(tmp_path, arguments, sentence):
    with pytest.raises(CommandError, match=sentence):
        predict(arguments[0], write_bundle(tmp_path / "talk.jsonl", [recording("talk")]), *arguments[1:])


def test_the_stand_in_becomes_the_speaker_and_is_never_someone_in_the_passage(tiny, monkeypatch):
    summarizer = Summarizer(Settings(**tiny))
    reply = lambda prompts, *_, **__: [f"{each.split()[1][:-1]} thanks Anna." for each in prompts]  # noqa: E731
    monkeypatch.setattr(summarizer._model, "write_texts", reply)
    assert summarizer([Passage("Thank you, Anna.", "Speaker B")], QUIET) == ["Speaker B thanks Anna."]


def test_the_heuristic_is_one_for_a_copy_and_less_for_other_words(tiny, tiny_by_default, tmp_path):
    bertscore = BertScore(tiny["embedder"])
    assert bertscore("bees dance", "bees dance") == pytest.approx(1, abs=1e-5)
    assert bertscore("bees dance", "roman 1984") < 0.95
    file = write_bundle(tmp_path / "talk.jsonl", [recording("talk")])
    cuts = command("heuristic", file, "--set", "summarizer=", "--encoder", tiny["embedder"])["cuts"]
    assert [(each["cut"], each["all"]["items"], each["rewritten"]["heuristic"]) for each in cuts] == [
        ("semantic", 10, None),
        ("fixed", 2, None),
    ]
    assert [cuts[0]["all"][name] for name in ("heuristic", "compression")] == pytest.approx([1, 1], abs=0.01)


def summarize(team, status=202, **body):
    return team.researcher.call("post", "projects/streams/hierarchies/", body, status)


def test_the_job_stores_each_recording_once_and_a_link_outlives_the_next_summary(
    team, tiny_by_default, monkeypatch
):
    team.ingest(recording("talk"), recording("other"))
    talk, live = team.project.recordings.get(key="talk").pk, Feed(team).id
    path = f"recordings/{talk}/hierarchy/"
    team.reviewer.call("get", path, status=404)
    assert summarize(team)["id"] == summarize(team)["id"]
    run_jobs()
    job = team.project.jobs.get(name="hierarchy")
    assert job.result == {"recordings": 2}
    team.project.jobs.update(status="running")
    perform(team.project.jobs.get(pk=job.pk))
    assert team.project.hierarchies.count() == 2
    first = team.reviewer.call("get", path)
    assert [item["utterances"] for item in first["long"]] == [[at] for at in range(10)]
    summarize(team, 409)
    summarize(team, 409, recordings=[live])

    monkeypatch.setitem(PRESETS, "default", msgspec.structs.replace(PRESETS["default"], summarizer=""))
    summarize(team, recordings=[talk])
    run_jobs()
    assert team.reviewer.call("get", path)["made_by"] == ""
    assert team.reviewer.call("get", f"{path}?version={first['version']}") == first

    team.ingest(recording("talk", per_clip=3))
    team.reviewer.call("get", path, status=404)
    team.lead.call("post", f"recordings/{talk}/erase/", {"reason": "Asked to"})
    assert team.project.hierarchies.count() == 1


def test_a_member_cannot_name_a_folder_code_or_another_projects_recording(team, tmp_path):
    team.ingest(recording("talk"))
    summarize(team, 400, summarizer=str(tmp_path))
    summarize(team, 400, coreference="os:getcwd")
    theirs = {"recordings": [team.project.recordings.get().pk]}
    team.outsider.call("post", "projects/other/hierarchies/", theirs, 400)
