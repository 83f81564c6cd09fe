import json

import pytest

from annotation.agreement.report import agreement_report
from annotation.exports.bundle import BundleOptions, export_bundle
from annotation.exports.labels_csv import CsvOptions, export_csv
from annotation.ingest import Source, ingest
from annotation.labels import ranked_labels
from annotation.models import Label
from annotation.releases.write import ReleaseOptions, write_release
from tests.annotation.quality.steps import agreement, change, cuts, inbox, label_next, picks, progress, review
from tests.cast import let_lapse, recording, summary
from workspace.models import Project, Role
from workspace.shapes import plain


def backlog(team):
    return [each["id"] for each in team.reviewer.call("get", "projects/streams/reviews/backlog/")["results"]]


def accepted(team):
    return [(label.annotator, label.content.get("extract")) for label in ranked_labels(team.project)]


def released(team, name="out"):
    manifest = write_release(team.project, ReleaseOptions(), team.folder / name)
    files = sorted((team.folder / name / "summaries").glob("*.jsonl"))
    return manifest, [json.loads(line) for file in files for line in file.read_text().splitlines()]


def test_a_label_waits_for_its_review_before_it_is_released_or_exported(team):
    team.ingest(recording("talk", clips=2))
    queue = team.queue(review_share=1)
    first, second = (label_next(team.annotator, queue)["label_id"] for _ in range(2))
    assert (backlog(team), accepted(team), progress(team, queue)) == ([first, second], [], (2, 2))

    review(team.reviewer, first, "accepted")
    manifest, rows = released(team)
    assert (backlog(team), [row["clip"] for row in rows], inbox(team.annotator)) == ([second], [0], [])
    assert ("labels", "waiting for review", 1) in [
        (each.what, each.why, each.count) for each in manifest.left_out
    ]
    assert b"".join(export_csv(team.project, CsvOptions())).count(b"annotator-1") == 1


def test_review_takes_a_sample_or_a_newcomers_first_labels(team, monkeypatch):
    team.ingest(recording("talk", clips=9))
    queue = team.queue(review_first=2)
    theirs = [label_next(person, queue)["label_id"] for person in [team.annotator] * 3 + [team.colleague]]
    assert backlog(team) == [*theirs[:2], theirs[3]]

    change(team, queue, review_first=0, review_share=0.3)
    monkeypatch.setattr("random.random", iter([0.9, 0.29, 0.31]).__next__)
    later = [label_next(team.annotator, queue)["label_id"] for _ in range(3)]
    assert backlog(team)[3:] == [later[1]]


def test_a_label_is_sent_back_reworked_and_accepted(team):
    team.ingest(recording("talk", clips=2, title="Talk"))
    queue = team.queue(review_share=1)
    work = label_next(team.annotator, queue, picks(0))
    comments = [
        {"text": "This is a greeting.", "utterance": 0},
        {"text": "Name the tool.", "utterance": None},
    ]
    review(team.reviewer, work["label_id"], "sent_back", comments=comments)
    assert progress(team, queue) == (0, 2)
    assert inbox(team.annotator) == [("Sent back: Talk, clip 0", "This is a greeting.\nName the tool.")]
    # The rework is kept for its author, even if their page hands it back on closing.
    team.annotator.call("post", f"assignments/{work['id']}/hand-back/")
    assert team.colleague.claim(queue)["clip"] == 1

    rework = team.annotator.claim(queue)
    assert (rework["id"], rework["status"], rework["label"]) == (work["id"], "open", picks(0))
    assert [(each["verdict"], each["comments"]) for each in rework["feedback"]] == [("sent_back", comments)]
    team.annotator.submit(rework, picks(0), status=400)
    revised = team.annotator.submit(rework, picks(3))
    assert (revised["revision"], backlog(team), progress(team, queue)) == (2, [revised["id"]], (1, 2))
    review(team.reviewer, revised["id"], "accepted")
    assert (accepted(team), inbox(team.annotator)[0]) == (
        [("annotator", [3])],
        ("Accepted: Talk, clip 0", ""),
    )


def test_a_late_retry_of_the_submit_is_not_taken_for_the_rework(team):
    team.ingest(recording("talk"))
    queue = team.queue()
    work = label_next(team.annotator, queue, picks(0) | {"draft_version": 0})
    review(team.reviewer, work["label_id"], "sent_back")
    assert team.annotator.submit(work, picks(0) | {"draft_version": 0})["revision"] == 1
    assert team.annotator.claim(queue)["status"] == "open"


@pytest.mark.parametrize("verdict", ["sent_back", "rejected"])
def test_a_rejected_label_takes_no_slot(team, verdict):
    team.ingest(recording("talk"))
    queue = team.queue()
    work = label_next(team.annotator, queue, picks(0))
    review(team.reviewer, work["label_id"], verdict)
    let_lapse(work)
    label_next(team.colleague, queue, picks(5))
    team.annotator.submit(work, picks(1), status=409)
    review(team.reviewer, work["label_id"], "accepted", status=409)
    assert (accepted(team), progress(team, queue)) == ([("colleague", [5])], (1, 1))
    assert team.annotator.claim(queue) is None


@pytest.mark.parametrize("verdict", ["sent_back", "rejected"])
def test_a_reviewer_can_take_a_rejection_back(team, verdict):
    team.ingest(recording("talk"))
    queue = team.queue()
    work = label_next(team.annotator, queue, picks(0))
    review(team.reviewer, work["label_id"], verdict)
    review(team.lead, work["label_id"], "accepted")
    assert (accepted(team), progress(team, queue)) == ([("annotator", [0])], (1, 1))
    assert (team.annotator.claim(queue), team.colleague.claim(queue)) == (None, None)


def test_agreement_counts_labels_as_they_were_before_any_edit_or_feedback(team):
    team.ingest(recording("talk", clips=2))
    queue = team.queue(overlap=2, review_share=1)
    ours = [label_next(team.annotator, queue, picks(first, first + 1)) for first in (0, 10)]
    theirs = [label_next(team.colleague, queue, picks(first + 1, first + 5)) for first in (0, 10)]
    before = agreement(team)
    assert before["bins"] == 60

    review(team.reviewer, theirs[0]["label_id"], "edited", label=picks(0, 1))
    review(team.reviewer, theirs[1]["label_id"], "sent_back")
    rework = team.colleague.submit(theirs[1], picks(10, 11))
    for label in (rework["id"], ours[0]["label_id"], ours[1]["label_id"]):
        review(team.reviewer, label, "accepted")
    team.reviewer.call("put", f"labels/{ours[0]['label_id']}/adjudication/")
    assert agreement(team) == before
    assert [each["extract"] for each in released(team)[1][1]["labels"]] == [[10, 11], [10, 11]]
    assert f"{before['fleiss_kappa']:.3f}" in (team.folder / "out" / "README.md").read_text()

    # Its author was told nothing, so a correction is still their own view.
    team.annotator.submit(ours[1], picks(11, 15))
    assert agreement(team)["fleiss_kappa"] > before["fleiss_kappa"]


def test_a_correction_is_no_way_past_the_reviewer(team):
    team.ingest(recording("talk"))
    work = label_next(team.annotator, team.queue(review_first=1), picks(0))
    corrected = team.annotator.submit(work, picks(1))["id"]
    review(team.reviewer, work["label_id"], "accepted", status=409)
    review(team.reviewer, corrected, "accepted")
    assert backlog(team) == []
    assert [team.annotator.submit(work, picks(2))["id"]] == backlog(team)


def test_nobody_reviews_or_adjudicates_their_own_work(team):
    team.ingest(recording("talk", annotations=[summary("lead", [4])]))
    queue = team.queue(overlap=2, review_share=1, pool=["reviewer", "annotator"])
    own, other = (label_next(person, queue)["label_id"] for person in (team.reviewer, team.annotator))
    review(team.reviewer, own, "accepted", status=403)
    review(team.lead, Label.objects.get(annotator="lead").pk, "rejected", status=403)
    for person in (team.reviewer, team.lead):
        person.call("put", f"labels/{other}/adjudication/", status=403)
    assert team.reviewer.call("post", "projects/streams/reviews/claim/")["id"] == other


def test_two_reviewers_neither_get_nor_overrule_each_others_label(team):
    team.ingest(recording("talk", clips=2))
    queue, second = team.queue(review_share=1), team.add("second", Role.REVIEWER)
    labels = [label_next(team.annotator, queue)["label_id"] for _ in range(2)]
    claims = [
        person.call("post", "projects/streams/reviews/claim/")
        for person in (team.reviewer, second, team.lead)
    ]
    assert [each and each["id"] for each in claims] == [*labels, None]
    review(team.reviewer, labels[0], "sent_back", seen_status="pending")
    review(second, labels[0], "accepted", seen_status="pending", status=409)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"verdict": "sent_back"}, "comments"),
        ({"verdict": "sent_back", "comments": [{"text": " "}]}, "text"),
        ({"verdict": "accepted", "comments": [{"text": "Here", "utterance": 10}]}, "comments"),
        ({"verdict": "accepted", "label": picks(1)}, "label"),
        ({"verdict": "edited"}, "label"),
        ({"verdict": "edited", "label": picks(0)}, "label"),
        ({"verdict": "edited", "label": picks(10)}, "extract"),
        ({"verdict": "edited", "label": picks(1, abstract="Short")}, "abstract"),
    ],
)
def test_a_review_that_breaks_a_rule_names_the_field_and_changes_nothing(team, body, field):
    team.ingest(recording("talk", clips=2))
    label = label_next(team.annotator, team.queue(review_share=1), picks(0))["label_id"]
    assert field in team.reviewer.call("post", f"labels/{label}/review/", body, 400)
    assert (backlog(team), Label.objects.count(), inbox(team.annotator)) == ([label], 1, [])


def test_the_adjudicated_label_is_the_reference_and_the_originals_stay(team):
    team.ingest(recording("talk", annotations=[summary("a", [1]), summary("b", [2])]))
    second = Label.objects.get(annotator="b").pk

    def extracts(name):
        [row] = released(team, name)[1]
        return row["reference"]["extract"], [each["extract"] for each in row["labels"]]

    team.reviewer.call("put", f"labels/{second}/adjudication/")
    assert extracts("taken") == ([2], [[2], [1], [2]])
    team.lead.call("put", f"labels/{second}/adjudication/", {"label": picks(1, 2)})
    assert extracts("merged") == ([1, 2], [[1, 2], [1], [2]])
    team.reviewer.call("delete", f"labels/{second}/adjudication/")
    assert extracts("withdrawn") == ([1], [[1], [2]])


def test_chapters_wait_for_accepted_paragraphs_and_follow_the_reference(team):
    team.ingest(recording("talk"))
    paragraphs = team.queue("paragraphs", pool=["annotator"], review_share=1)
    chapters = team.queue("chapters", pool=["colleague"], review_share=1)
    work = label_next(team.annotator, paragraphs, cuts((0, "clouds"), (4, "painting")))
    assert team.colleague.claim(chapters) is None
    review(team.reviewer, work["label_id"], "accepted")
    review(team.reviewer, work["label_id"], "sent_back")
    assert team.colleague.claim(chapters) is None

    rework = team.annotator.submit(work, cuts((0, "clouds"), (5, "painting")))["id"]
    review(team.reviewer, rework, "edited", label=cuts((0, "clouds"), (6, "painting")))
    edited = Label.objects.get(current=True).pk
    team.lead.call("put", f"labels/{edited}/adjudication/", {"label": cuts((0, "clouds"), (7, "painting"))})
    chapter = label_next(team.colleague, chapters, cuts((0, "skies")))
    assert chapter["paragraph_starts"] == [0, 7]
    review(team.reviewer, chapter["label_id"], "edited", label=cuts((0, "skies"), (6, "paint")), status=400)
    review(team.reviewer, chapter["label_id"], "edited", label=cuts((0, "skies"), (7, "paint")))


def test_a_bundle_keeps_what_review_made_of_each_label(team):
    team.ingest(recording("talk", clips=3))
    queue = team.queue(overlap=2, review_share=1)
    ours = [label_next(team.annotator, queue, picks(first)) for first in (0, 10, 20)]
    theirs = [label_next(team.colleague, queue, picks(first, first + 1)) for first in (0, 10, 20)]
    review(team.reviewer, ours[0]["label_id"], "edited", label=picks(5))
    review(team.reviewer, ours[1]["label_id"], "rejected")
    review(team.reviewer, ours[2]["label_id"], "sent_back")
    team.annotator.submit(ours[2], picks(25))
    review(team.reviewer, theirs[0]["label_id"], "accepted")
    team.reviewer.call("put", f"labels/{theirs[0]['label_id']}/adjudication/", {"label": picks(1, 5)})

    bundle = team.folder / "all.jsonl"
    bundle.write_bytes(b"".join(export_bundle(team.project, BundleOptions())))
    assert [each.get("status", "accepted") for each in json.loads(bundle.read_text())["annotations"]] == [
        *("superseded", "accepted", "rejected", "superseded", "pending"),
        *("accepted", "pending", "pending", "adjudicated"),
    ]
    copy = Project.objects.create(slug="copy", name="Copy")
    stored = [ingest(project, [Source(bundle, bundle.name)]).labels for project in (copy, copy, team.project)]
    assert stored == [9, 0, 0]
    assert b"".join(export_bundle(copy, BundleOptions())) == bundle.read_bytes()
    # That list names clips by their ids.
    copied, own = (
        plain(agreement_report(each, "summary")) | {"least_agreed": []} for each in (copy, team.project)
    )
    assert copied == own
    assert [label.content["extract"] for label in ranked_labels(copy)] == [[1, 5], [5], [0, 1]]


def test_ingesting_a_file_again_does_not_undo_a_review(team):
    talk = recording("talk", annotations=[summary("a", [1], status="pending"), summary("b", [2])])
    team.ingest(talk)
    first, second = Label.objects.order_by("id").values_list("id", flat=True)
    review(team.reviewer, first, "sent_back", status=409)
    review(team.reviewer, first, "rejected")
    review(team.reviewer, second, "edited", label=picks(3))
    assert (team.ingest(talk).labels, accepted(team)) == (0, [("b", [3])])


def test_erasing_a_recording_takes_its_reviews_and_messages(team):
    team.ingest(recording("talk"))
    work = label_next(team.annotator, team.queue())
    review(team.reviewer, work["label_id"], "edited", label=picks(3), comments=[{"text": "A private word"}])
    team.lead.call("post", f"recordings/{work['recording']['id']}/erase/", {"reason": "Asked"})
    assert (inbox(team.annotator), team.lead.call("get", "projects/streams/reviews/")["results"]) == ([], [])


def test_tasks_whose_labels_differ_are_listed_before_those_that_need_no_settling(team):
    picks_of = {"same": ([1], [1]), "differing": ([1], [2])}
    team.ingest(
        *(recording(key, annotations=[summary("a", a), summary("b", b)]) for key, (a, b) in picks_of.items())
    )
    listed = team.reviewer.call("get", "projects/streams/reviews/contested/")["results"]
    assert [row["unanimous"] for row in listed] == [False, True]
    assert listed[0]["recording"] == team.project.recordings.get(key="differing").pk
    assert "They are all the same" in team.reviewer.open("/projects/streams/review/adjudication/").text
