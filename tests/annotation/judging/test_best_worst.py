import csv
import io
import re

import pytest

from annotation.models import Label, Lineup, Release
from annotation.releases.format import read_manifest
from models_bench.models import Run
from models_bench.run_folder import SeenRecording
from tests.annotation.judging.steps import SYSTEMS, picks, ratings, start_study, summarize, talk
from tests.cast import summary
from workspace.models import Job

EXPORTS = ["export/bundle/", "export/labels/"]


@pytest.fixture
def study(team):
    team.ingest(talk("talk"))
    return start_study(team)


def judge_all(person, queue, best, worst):
    """Picks by system, which a test may look up and a judge may not."""
    while task := person.claim(queue):
        texts = dict(zip(SYSTEMS, Lineup.objects.get(task=task["task"]).summaries, strict=True))
        person.submit(task, picks(*(task["summaries"].index(texts[name]) for name in (best, worst))))


def table(person, path):
    text = b"".join(person.get(f"/api/v1/{path}").streaming_content).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_five_judges_get_each_clip_in_orders_of_their_own_and_never_a_systems_name(team, study):
    judges = [team.add(f"judge-{n}") for n in range(6)]
    Lineup.objects.update(seed=1)
    first = [judge.claim(study) for judge in judges]
    assert [task["clip"] for task in first] == [0, 0, 0, 0, 0, 1]
    assert len({frozenset(task["summaries"]) for task in first[:5]}) == 1
    assert len({tuple(task["summaries"]) for task in first[:5]}) > 2
    assert judges[0].claim(study)["summaries"] == first[0]["summaries"]

    judges[0].submit(first[0], picks())
    paths = [f"assignments/{first[0]['id']}/", "projects/streams/queues/", "projects/streams/labels/"]
    seen = [judges[0].get(f"/api/v1/{path}").text for path in paths]
    seen += [judges[0].open(path).text for path in (f"/queues/{study.pk}/work/", "/projects/streams/")]
    assert not re.search("textrank|longest|seed", " ".join(seen))
    judges[0].call("get", f"queues/{study.pk}/results/", status=404)


def test_picks_count_for_the_system_behind_them_whatever_the_order(team, study):
    judge_all(team.annotator, study, "longest", "lead")
    judge_all(team.colleague, study, "longest", "random")
    results = team.lead.call("get", f"queues/{study.pk}/results/")["results"]
    assert (results["judgements"], results["clips"]) == (4, 2)
    overall = {row["system"]: row["criteria"]["overall"] for row in results["systems"]}
    scores = [(name, each["score"]["value"], each["best"]["value"]) for name, each in overall.items()]
    assert scores == [("longest", 1, 1), ("textrank", 0, 0), ("lead", -0.5, 0), ("random", -0.5, 0)]

    rows = table(team.researcher, f"queues/{study.pk}/judgements/csv/")
    assert {(row["judge"], row["best"], row["worst"]) for row in rows} == {
        ("judge-1", "longest", "lead"),
        ("judge-2", "longest", "random"),
    }
    first = table(team.lead, f"queues/{study.pk}/results/csv/")[0]
    assert list(first.values()) == ["longest", "fluency", "score", "1.0", "1.0", "1.0", "4"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"overall": {"best": 2, "worst": 2}}, "overall"),
        ({"fluency": {"best": 1}}, "fluency"),
        ({"overall": {"best": 4, "worst": 0}}, "best"),
    ],
)
def test_a_broken_pick_names_its_field(team, study, change, field):
    refusal = team.annotator.submit(team.annotator.claim(study), picks() | change, status=400)
    assert field in refusal
    assert not Label.objects.exists()


def test_a_reviewer_sees_the_judges_order_and_only_accepted_judgements_count(team, study):
    team.lead.call("patch", f"queues/{study.pk}/", {"review_share": 1})
    task = team.annotator.claim(study)
    label = team.annotator.submit(task, picks())["id"]
    assert team.lead.call("get", f"queues/{study.pk}/results/")["results"]["judgements"] == 0
    assert team.reviewer.call("get", f"labels/{label}/")["summaries"] == task["summaries"]
    team.reviewer.call("put", f"labels/{label}/adjudication/", {}, status=400)
    team.reviewer.call("post", f"labels/{label}/review/", {"verdict": "edited", "label": picks(3, 2)})
    best = SYSTEMS[Lineup.objects.get(task=task["task"]).summaries.index(task["summaries"][3])]
    assert team.lead.call("get", f"queues/{study.pk}/results/")["results"]["systems"][0]["system"] == best


def test_judgements_change_no_release_export_or_agreement_and_break_no_page(team):
    team.ingest(talk("talk", annotations=[summary("a", [1, 21]), summary("b", [1, 22])]))

    def dataset():
        folder = Release.objects.get(pk=team.release()["id"]).folder
        manifest = read_manifest(folder)
        tables = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.jsonl")}
        exports = [
            b"".join(team.lead.get(f"/api/v1/projects/streams/{path}").streaming_content) for path in EXPORTS
        ]
        return tables, manifest.left_out, exports, team.lead.call("get", "projects/streams/agreement/")

    before = dataset()
    study, recording = start_study(team, review_first=1), team.project.recordings.get()
    summarize(recording)
    rating = team.queue("ratings")
    judge_all(team.annotator, study, "longest", "lead")
    rated = team.annotator.submit(
        team.annotator.claim(rating), ratings((True, None), (False, "long"), (True, None))
    )
    assert dataset() == before

    judged = Label.objects.filter(kind="best_worst").first()
    pages = [
        "",
        "queues/",
        "recordings/",
        f"recordings/{recording.pk}/",
        f"clips/{judged.clip_id}/",
        "review/",
    ]
    pages += [
        "pay/",
        "releases/",
        "agreement/",
        "dashboard/",
        "queues/new/?kind=best_worst",
        "queues/new/?kind=ratings",
    ]
    for queue in (study, rating):
        pages += [f"dashboard/?queue={queue.pk}"]
        pages += [f"queues/{queue.pk}/{part}" for part in ("", "results/", "checks/", "guidelines/")]
        team.lead.call("get", f"projects/streams/agreement/?queue={queue.pk}", status=400)
        assert team.lead.open(f"/projects/streams/queues/{queue.pk}/suggestions/").status_code < 500
    pages += [
        f"labels/{label}/{part}" for label in (judged.pk, rated["id"]) for part in ("", "side-by-side/")
    ]
    statuses = {page: team.lead.open(f"/projects/streams/{page}").status_code for page in pages}
    assert {page: status for page, status in statuses.items() if status != 200} == {}

    team.lead.call("post", f"recordings/{recording.pk}/erase/", {"reason": "Asked for."})
    assert not Lineup.objects.exists()


def test_a_study_draws_its_number_of_clips_and_skips_chitchat_and_changed_transcripts(team):
    team.ingest(talk("quiet", annotations=[summary("a", [1])]), talk("long", clips=4), talk("changed"))
    release = team.release()["id"]
    changed = talk("changed")
    changed["utterances"] = [
        {**each, "text": f"Other words. {each['text']}"} for each in changed["utterances"]
    ]
    team.ingest(changed)
    everything = start_study(team, release).tasks.values_list("recording__key", "clip__number")
    assert set(everything) == {("quiet", 0), *(("long", n) for n in range(4))}
    assert start_study(team, release, clips=2).tasks.count() == 2
    with_oracle = start_study(team, release, systems=["oracle", *SYSTEMS[1:]])
    assert with_oracle.tasks.get().lineup.summaries[0] == talk("quiet")["utterances"][1]["text"]


def test_a_run_is_not_judged_on_what_it_was_trained_on(team, monkeypatch):
    team.ingest(talk("talk"))
    release = team.release()["id"]
    job = Job.objects.create(
        project=team.project, name="train", title="Train", lane="training", status="succeeded"
    )
    run = Run.objects.create(
        project=team.project, release_id=release, model="ranker", seed=0, settings={}, job=job
    )

    class Record:
        trained_on, tuned_on = [SeenRecording("talk", team.project.recordings.get().fingerprint)], ()

    monkeypatch.setattr("models_bench.judging.job.read_run", lambda folder: Record)
    queue = start_study(team, release, systems=[run.pk, *SYSTEMS[1:]])
    assert not queue.tasks.exists()
    assert (
        f"ranker run {run.pk} was trained on talk"
        in team.lead.open(f"/projects/streams/queues/{queue.pk}/").text
    )


@pytest.mark.parametrize("systems", [SYSTEMS[:3], ["lead"] * 4, ["/etc", *SYSTEMS[1:]], [99, *SYSTEMS[1:]]])
def test_a_study_needs_four_different_known_systems(team, systems):
    team.ingest(talk("talk"))
    body = {"release": team.release()["id"], "systems": systems}
    assert "systems" in team.lead.call("post", "projects/streams/studies/", body, 400)
    team.lead.call("post", "projects/streams/queues/", {"kind": "best_worst"}, 400)
    assert not team.project.queues.exists()


def test_a_run_that_writes_abstracts_can_be_judged(team):
    pytest.importorskip("torch", reason="choosing a run needs the models extra")
    team.ingest(talk("talk"))
    release = team.release()["id"]
    job = Job.objects.create(project=team.project, name="train", status="succeeded")
    run = Run.objects.create(
        project=team.project, release_id=release, model="t5-summarizer", seed=0, settings={}, job=job
    )
    body = {"release": release, "systems": [run.pk, *SYSTEMS[1:]]}
    team.lead.call("post", "projects/streams/studies/", body, 202)
    assert team.project.queues.get().study.systems == [run.name, *SYSTEMS[1:]]
