"""Agreement on extracts, from ingested labels to the report."""

import pytest
from django.core.cache import cache

from annotation.agreement.bins import marked_bins
from tests.cast import ABSTRACT, command, recording, summary


def report(team, query=""):
    return team.reviewer.call("get", f"projects/streams/agreement/{query}")


def labelled(key, clips=1, **picks):
    """Utterance n is alone in bin n."""
    return recording(key, clips, per_clip=30, annotations=[summary(*each) for each in picks.items()])


@pytest.mark.parametrize(
    ("span", "bins"),
    [
        ((0, 10_000), (0,)),
        ((0, 10_001), (0, 1)),
        ((9_999, 10_000), (0,)),
        ((10_000, 10_000), (1,)),
        ((0, 0), (0,)),
        ((5_000, 35_000), (0, 1, 2, 3)),
    ],
)
def test_a_pick_marks_the_bins_that_it_overlaps_counted_from_the_clips_start(span, bins):
    assert marked_bins([span], 0) == marked_bins([(span[0] + 45_000, span[1] + 45_000)], 45_000) == bins


def test_picks_that_share_one_utterance_are_not_perfect_agreement(team):
    team.ingest(labelled("talk", a=[1, 3], b=[1, 4], c=[1, 5]))
    observed, chance = (27 + 3 / 3) / 30, (6 / 90) ** 2 + (84 / 90) ** 2
    kappa = (observed - chance) / (1 - chance)
    found = command("agreement", "streams", "--task", "summary")
    assert (found["bins"], found["fleiss_kappa"], found["krippendorff_alpha"]) == pytest.approx(
        (30, kappa, 1 - (1 - kappa) * 89 / 90)
    )
    assert [pair["cohen_kappa"]["value"] for pair in found["pairs"]] == pytest.approx([13 / 28] * 3)


def test_bins_stop_at_the_end_of_the_clip_and_of_the_recording(team):
    times = [(280, 290), (295, 320), (300, 301), (320, 321)]
    utterances = [{"start": start, "end": end, "text": "Words."} for start, end in times]
    labels = [summary("a", [1, 3]), summary("b", [0, 3])]
    team.ingest({"id": "talk", "utterances": utterances, "annotations": labels})
    found = report(team)
    assert found["bins"] == 30 + 3
    assert [(each["clip"], each["agreement"]) for each in found["least_agreed"]] == [(0, 1 - 2 / 30), (1, 1)]


@pytest.mark.parametrize(
    "recordings",
    [
        [labelled("unlabelled")],
        [labelled("one", a=[1]), labelled("another", b=[1])],
        [labelled("all chit-chat", a=[], b=[])],
        [labelled("all picked", a=[*range(30)], b=[*range(30)])],
    ],
    ids=lambda recordings: recordings[0]["id"],
)
def test_an_undefined_figure_is_null_with_a_reason(team, recordings):
    team.ingest(*recordings)
    found = report(team)
    assert (found["fleiss_kappa"], found["krippendorff_alpha"], bool(found["reason"])) == (None, None, True)
    assert not any(pair["cohen_kappa"]["value"] is not None for pair in found["pairs"])


def test_kappa_is_given_for_each_number_of_raters_headed_by_the_most_bins(team):
    team.ingest(labelled("two", clips=2, a=[1, 31], b=[1, 31]), labelled("three", a=[1], b=[2], c=[]))
    found = report(team)
    assert [(each["raters"], each["bins"]) for each in found["by_raters"]] == [(2, 60), (3, 30)]
    assert (found["bins"], found["fleiss_kappa"]) == (90, 1)
    assert 0 < found["krippendorff_alpha"] < 1


def test_intervals_are_seeded_and_hold_the_figure(team):
    team.ingest(*(labelled(f"talk-{n}", a=[1, 2, 3], b=[*range(n % 5)]) for n in range(12)))
    found = report(team)
    cache.clear()
    assert report(team) == found
    assert all(found[name]["low"] < found[name]["value"] < found[name]["high"] for name in ("kappa", "alpha"))


def test_the_report_follows_labels_and_corrections_but_not_drafts(team):
    team.ingest(labelled("talk", imported=[0]))
    queue = team.queue()
    assignment = team.annotator.claim(queue)
    team.annotator.call("put", f"assignments/{assignment['id']}/draft/", {"extract": [0]})
    assert report(team)["fleiss_kappa"] is None
    team.annotator.submit(assignment, {"extract": [0], "abstract": ABSTRACT})
    assert report(team)["fleiss_kappa"] == 1
    team.annotator.submit(assignment, {"extract": [1], "abstract": ABSTRACT})
    assert report(team)["fleiss_kappa"] == pytest.approx(-1 / 29)
    assert report(team, f"?queue={queue.pk}")["fleiss_kappa"] is None


def test_the_statistics_of_the_papers_table_2(team):
    abstract = [{"text": "Clouds are painted.", "utterances": [0]}, {"text": "Then sky.", "utterances": [1]}]
    team.ingest(recording("talk", clips=2, annotations=[summary("a", [0, 1], abstract=abstract)]))
    assert report(team)["statistics"] == pytest.approx(
        {"recordings": 1, "hours": 1 / 6, "clips": 2, "chitchat_clips": 1, "annotators": 1, "labels": 2}
        | {"utterances": 20, "utterances_per_clip": 10, "seconds_per_utterance": 8, "words_per_utterance": 8}
        | {"sentences_per_abstract": 2, "words_per_abstract": 5}
        | {"utterances_per_extract": 2, "words_per_extract": 16, "extract_share_of_speech": 0.2}
    )


def test_the_icsi_meetings_give_the_known_figures(db, samples):
    command("ingest", "icsi", samples / "data/icsi.jsonl.gz")
    found = command("agreement", "icsi", "--task", "summary")
    assert (found["bins"], found["fleiss_kappa"], found["krippendorff_alpha"]) == pytest.approx(
        (1277, 0.364366, 0.364532), abs=5e-7
    )
