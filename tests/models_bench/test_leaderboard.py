import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from models_bench.compare import compare
from models_bench.leaderboard import examples
from models_bench.models import Run
from tests.cast import recording, run_jobs, summary
from tests.models_bench.keyphrase.neural.tiny_models import tiny_settings
from workspace.models import Job, JobStatus
from workspace.shapes import plain

SAID = [
    "We blend the <b>clouds</b> today.",
    "Take a soft brush for it.",
    "A layer mask hides the paint.",
    "Bye.",
]


def lesson(key, split):
    paragraphs = [
        {"first": 0, "keyphrases": ["cloud", "weather"]},
        {"first": 2, "keyphrases": ["layer mask"]},
    ]
    return {
        "id": key,
        "split": split,
        "utterances": [{"text": text} for text in [*SAID, f"This was {key}."]],
        "annotations": [
            summary("a", [0, 2]),
            {"task": "paragraphs", "annotator": "a", "segments": paragraphs},
            {"task": "chapters", "annotator": "a", "segments": [{"first": 0, "keyphrases": ["art"]}]},
        ],
    }


@pytest.fixture
def release(team):
    team.ingest(lesson("first", "train"), lesson("final", "test"))
    return team.release()["id"]


def entries(team, release, query=""):
    return team.researcher.call("get", f"releases/{release}/leaderboard/?{query}")


def named(team, release, query="task=keyphrases&level=paragraphs"):
    return {entry["name"]: entry["id"] for entry in entries(team, release, query)}


def upload(team, release, *rows, **fields):
    file = SimpleUploadedFile("mine.jsonl", "\n".join(map(json.dumps, rows)).encode())
    path = f"releases/{release}/predictions/"
    job = team.researcher.call("post", path, {"file": file, **fields}, 202, format="multipart")
    run_jobs()
    return team.researcher.call("get", f"jobs/{job['id']}/")


@pytest.fixture
def mine(team, release):
    upload(team, release, {"recording": "final", "first": 0, "keyphrases": ["Clouds", "soft brush"]})
    return named(team, release)["mine.jsonl"]


def test_a_release_gets_the_baselines_of_every_board_that_it_can_score(team, release):
    team.researcher.call("post", f"releases/{release}/leaderboard/", {}, 202)
    run_jobs()
    boards = [(entry["task"], entry["level"]) for entry in entries(team, release)]
    assert boards == (
        [("summaries", None)] * 7
        + [("keyphrases", "paragraphs")] * 4
        + [("boundaries", "paragraphs")] * 2
        + [("keyphrases", "chapters")] * 4
        + [("boundaries", "chapters")] * 2
    )
    assert list(named(team, release, "task=boundaries&level=paragraphs")) == ["even", "no-boundary"]


def test_examples_come_worst_first_with_their_matches_marked(team, mine):
    worst, best = team.researcher.call("get", f"entries/{mine}/examples/")["results"]
    assert (worst["first"], worst["figure"], worst["predicted"]) == (2, 0, [])
    assert [utterance["text"] for utterance in best["utterances"]] == SAID[:2]
    assert (best["figure"], best["reference"], best["predicted"]) == (
        pytest.approx(0.4),
        [{"matched": True, "text": "cloud"}, {"matched": False, "text": "weather", "absent": True}],
        [{"matched": True, "text": "Clouds"}, {"matched": False, "text": "soft brush"}],
    )
    assert team.researcher.call("get", f"entries/{mine}/examples/?order=best&page_size=1")["results"] == [
        best
    ]


def test_the_error_page_marks_the_text_and_keeps_it_text(team, mine):
    page = team.researcher.open(f"/projects/streams/entries/{mine}/").text
    assert 'the <mark class="matched">&lt;b&gt;clouds&lt;/b&gt;</mark> today.' in page
    assert 'a <mark class="extra">soft brush</mark> for' in page
    assert 'A <mark class="missed">layer mask</mark> hides' in page


def test_every_entry_has_its_pages(team, release):
    for entry in entries(team, release):
        links = [f"/projects/streams/entries/{entry['id']}/{page}" for page in ("", "comparison/")]
        board = team.researcher.open(f"/projects/streams/models/?table={entry['level'] or 'summaries'}").text
        assert all(
            f'href="{link}"' in board and entry["name"] in team.researcher.open(link).text for link in links
        )


def test_a_stored_comparison_equals_the_commands(team, release):
    ids = named(team, release)
    stored = team.researcher.call("get", f"entries/{ids['yake']}/against/{ids['oracle']}/")
    assert stored == plain(compare("yake", "oracle", team.project.releases.get().folder))


def test_only_entries_of_one_leaderboard_are_compared(team, release):
    yake, lead = named(team, release)["yake"], named(team, release, "task=summaries")["lead"]
    later = named(team, team.release()["id"])["yake"]
    for other, cause in {lead: "compare two of one kind", later: "different releases"}.items():
        assert cause in team.researcher.call("get", f"entries/{yake}/against/{other}/", status=400)["detail"]


def test_a_bad_upload_is_named_as_it_was_sent(team, release):
    job = upload(team, release, {"recording": "final", "first": 9}, level="chapters")
    assert job["error"] == "mine.jsonl, line 1: final ends at utterance 4."


@pytest.fixture
def train(team, release):
    pytest.importorskip("torch", reason="training needs the models extra")

    def ask(status, model="t5", level="chapters", **settings):
        body = {"model": model, "level": level, "settings": settings}
        return team.researcher.call("post", f"releases/{release}/runs/", body, status)

    return ask


def test_no_setting_may_name_a_folder_on_the_server(train, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "local/model").mkdir(parents=True)
    for name in (str(tmp_path / "local"), "local/model", "./local", "../elsewhere", "~"):
        for refusal in (train(400, base_model=name), train(400, "keyphraser", encoder=name)):
            assert "must be a name on the Hugging Face hub" in refusal["detail"]
        assert "paragraph_model must be" in train(400, paragraph_model=name)["detail"]
    assert not Run.objects.exists()
    assert train(202, base_model="google-t5/t5-base", input="sentences")["level"] == "chapters"


def test_a_paragraph_model_is_a_finished_paragraph_run_of_the_project(team, train):
    paragraphs, chapters = train(202, level=None), train(202)
    train(400, paragraph_model=paragraphs["id"])
    Job.objects.update(status=JobStatus.SUCCEEDED)
    train(400, paragraph_model=chapters["id"])
    train(202, paragraph_model=paragraphs["id"])
    Run.objects.filter(pk=paragraphs["id"]).update(project=team.outsider.user.memberships.get().project)
    train(400, paragraph_model=paragraphs["id"])


def test_a_chapter_run_trains_on_a_paragraph_run_and_both_are_scored(team, release, train, tmp_path):
    tiny = tiny_settings("one2set", tmp_path) | {"steps": 3, "input_words": 4}
    paragraphs = train(202, "one2set", "paragraphs", **tiny)
    run_jobs()
    chapters = train(202, "one2set", **tiny, input="keyphrases", paragraph_model=paragraphs["id"])
    run_jobs()
    for run in (paragraphs, chapters):
        assert f"one2set run {run['id']}" in named(team, release, f"level={run['level']}")
        page = team.researcher.open(f"/projects/streams/runs/{run['id']}/").text
        assert 'data-figure="f1"' in page
        assert "<dt>Truncated training" in page
    record = team.researcher.call("get", f"runs/{chapters['id']}/training/")["record"]
    assert record["settings"]["paragraph_model"] == paragraphs["id"]


def test_an_example_outlasts_a_shorter_transcript(team, release):
    team.ingest(recording("unlabelled"))
    scored, entry = team.project.recordings.get(key="unlabelled"), team.project.entries.first()
    entry.items.all().delete()
    entry.items.create(recording=scored, first=9, last=9, figure=0, reference=[], predicted=[])
    team.ingest(recording("unlabelled", per_clip=2))
    [example] = examples(entry, entry.items.all())
    assert example.start_ms == 150_000
