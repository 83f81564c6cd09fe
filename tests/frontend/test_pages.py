"""What holds for every page. Who may open which is in tests/earmark/test_access.py."""

import json
import re

import pytest

from corpus.models import Clip
from models_bench.models import Run
from tests.cast import ABSTRACT, recording, summary
from workspace.models import Job

MARKUP = '<img src=x onerror="alert(1)"></script>'
SECTIONS = ["", "recordings/", "selection/", "queues/", "queues/new/", "agreement/", "releases/", "models/"]
SECTIONS += ["jobs/", "people/", "settings/"]


def grow(team, name):
    """Adds one more of everything that pages list, with `name` wherever a person can write."""
    number = team.project.queues.count()
    abstract = [{"text": name, "utterances": [1]}]
    labels = [summary(name, [1], abstract=abstract), summary(f"other {name}", [2])]
    details = dict.fromkeys(["title", "description", "licence", "media"], name)
    talks = [
        recording(f"{name} {split}", 2, split=split, group=name + split, annotations=labels, **details)
        for split in ("train", "test")
    ]
    talks[0]["utterances"][0] |= {"text": name, "speaker": name}
    talks[0]["source_url"] = "javascript:alert(1)"
    ingest = team.upload({f"{name.partition('/')[0]}.jsonl": "\n".join(map(json.dumps, talks))})
    assert ingest["status"] == "succeeded"
    team.lead.call("patch", "projects/streams/", {"name": name})
    team.lead.call("post", "tokens/", {"name": name})
    queue = team.queue(name=name, overlap=2, guidelines=name, filters={"keywords": [name]})
    newcomer, first_queue = team.add(f"person-{number}"), team.project.queues.first()
    newcomer.call(
        "post", f"assignments/{newcomer.claim(first_queue)['id']}/skip/", {"reason": "other", "note": name}
    )
    assignment = team.annotator.claim(queue)
    team.annotator.submit(assignment, {"extract": [0], "abstract": name + ABSTRACT})
    release = team.release(note=name)
    job = Job.objects.create(
        project=team.project, name="train", title=name, status="failed", error=name, log=name
    )
    Run.objects.create(
        project=team.project, release_id=release["id"], model="vqvae", seed=0, settings={name: name}, job=job
    )


def pages(team):
    """Each page with someone who can open it. Those of one thing show the first."""
    project, queue = team.project, team.project.queues.first()
    sections = [
        *SECTIONS,
        *("dashboard/", "pay/", "my-earnings/"),
        f"recordings/{project.recordings.first().pk}/",
        f"clips/{Clip.objects.first().pk}/",
        f"queues/{queue.pk}/",
        f"runs/{project.runs.last().pk}/",
        f"jobs/{project.jobs.last().pk}/",
    ]
    leads = ["/projects/", "/account/", *(f"/projects/streams/{each}" for each in sections)]
    annotators = ["/projects/streams/", "/projects/streams/my-labels/", f"/queues/{queue.pk}/work/"]
    return [(team.lead, path) for path in leads] + [(team.annotator, path) for path in annotators]


def test_markup_in_what_people_write_stays_text(team):
    grow(team, MARKUP)
    searches = [
        (team.lead, f"/projects/streams/{query}={MARKUP}")
        for query in ("recordings/?search", "selection/?keywords")
    ]
    for person, path in pages(team) + searches:
        html = person.open(path).text
        assert "&lt;img src=x" in html, path
        assert "<img src=x" not in html, path
        assert 'href="javascript:' not in html, path


@pytest.mark.parametrize(
    "section", ["recordings", "selection", "queues", "agreement", "releases", "models", "jobs"]
)
def test_a_page_of_an_empty_project_has_an_empty_state(team, section):
    assert "card empty" in team.lead.open(f"/projects/streams/{section}/").text


def test_a_new_pool_is_offered_without_those_on_the_other_side(team):
    team.ingest(recording("talk"))
    team.queue("paragraphs", pool=["annotator"])
    page = team.lead.open("/projects/streams/queues/new/?kind=chapters").text
    assert re.findall(r'value="(\w+)" data-type="item" checked', page) == ["colleague"]


def test_the_overview_tells_those_who_review_that_a_label_waits(team):
    team.ingest(recording("talk"))
    queue = team.queue(review_share=1)
    assert "Waiting for you" not in team.reviewer.open("/projects/streams/").text
    team.annotator.submit(team.annotator.claim(queue), {"chitchat": True})
    people = [team.lead, team.reviewer, team.researcher, team.annotator]
    told = ["1 label to review" in person.open("/projects/streams/").text for person in people]
    assert told == [True, True, False, False]


def test_an_annotators_first_page_has_the_same_name_in_the_navigation(team):
    page = team.annotator.open("/projects/streams/").text
    assert re.findall(r'aria-current="page">.*</svg>(.*)</a>', page) == re.findall("<h1>(.*)</h1>", page)
