import pytest

from annotation.agreement.judgements import best_worst_results, ratings_results
from annotation.kinds.best_worst import CRITERIA, BestWorstFigures
from annotation.kinds.ratings import Rating
from tests.annotation.judging.steps import ratings, summarize, talk
from tests.cast import command


@pytest.fixture
def queue(team):
    team.ingest(talk("talk"), talk("unsummarized"))
    summarize(team.project.recordings.get(key="talk"))
    return team.project.queues.get(pk=command("queue", "streams", "--task", "ratings")["id"])


def test_all_judges_rate_the_hierarchy_that_was_queued(team, queue):
    task = team.annotator.claim(queue)
    team.annotator.submit(task, ratings((True, None), (False, "long"), (True, "nothing")))
    assert team.annotator.claim(queue) is None
    pinned = queue.tasks.get().lineup.hierarchy_id
    summarize(team.project.recordings.get(key="talk"), ["Newer."])
    team.ingest(talk("another"))
    assert team.colleague.claim(queue)["levels"] == task["levels"]
    rows = b"".join(team.lead.get(f"/api/v1/queues/{queue.pk}/judgements/csv/").streaming_content).decode()
    assert f"talk,{pinned},1,Second.,judge-1,False,False,long,False" in rows
    figures = b"".join(team.lead.get(f"/api/v1/queues/{queue.pk}/results/csv/").streaming_content).decode()
    assert "\nrecovered,0.5," in figures


def test_a_replaced_transcript_takes_its_task_away(team, queue):
    team.ingest(talk("talk", clips=1))
    assert team.annotator.claim(queue) is None


@pytest.mark.parametrize(
    "wrong",
    [
        [],
        [{"item": 2, "grammar": True, "meaning": False}],
        [{"item": 2, "grammar": True, "meaning": True, "cleared_by": "audio"}],
        [{"item": 2, "grammar": True, "meaning": True}] * 2,
        [{"item": item, "grammar": True, "meaning": True} for item in (2, 3)],
    ],
)
def test_each_summary_needs_one_whole_rating(team, queue, wrong):
    task, label = (
        team.annotator.claim(queue),
        {"ratings": ratings((True, None), (True, None))["ratings"] + wrong},
    )
    team.annotator.call("put", f"assignments/{task['id']}/draft/", label)
    assert "ratings" in team.annotator.submit(task, label, status=400)


def test_the_counts_behind_li_2021_give_its_recovery_figures_and_table_7():
    """It has 556 ratings and 140 doubts. Its table lacks one of the 130 recoveries, which is added here."""
    counts = {
        "medium": 15,
        "long": 25,
        "transcript": 53,
        "audio": 27,
        "neighbours": 10,
        "nothing": 10,
        None: 416,
    }
    sources = [source for source, count in counts.items() for _ in range(count)]
    results = ratings_results(
        [("talk", [Rating(n, True, each is None, each) for n, each in enumerate(sources)])]
    )
    assert [round(100 * each.share.value, 1) for each in results.sources[:4]] == [11.5, 19.2, 40.8, 20.8]
    assert (round(100 * results.recovered.value, 1), round(100 * results.understood.value, 1)) == (92.9, 98.2)


def test_accuracy_is_pooled_and_its_deviation_is_between_labels():
    one = [Rating(0, True, True), Rating(1, False, True)]
    other = [Rating(0, True, True), Rating(1, True, True)]
    results = ratings_results([("talk", one), ("talk", other)])
    assert (results.grammar.share.value, results.meaning.share.value, results.overall.share.value) == (
        0.75,
        1,
        0.75,
    )
    assert results.overall.deviation == pytest.approx(0.5 / 2**0.5)
    assert (results.recovered.value, results.recovered.reason) == (None, "No summary was found unclear.")
    assert ratings_results([]).overall.share.value is None


def test_more_judges_who_agree_on_a_clip_do_not_narrow_the_interval():
    def interval(judges):
        judged = [
            (("talk", clip), BestWorstFigures(dict.fromkeys(CRITERIA, clip % 2), dict.fromkeys(CRITERIA, 3)))
            for clip in range(40)
            for _ in range(judges)
        ]
        score = best_worst_results("abcd", judged).systems[0].criteria["overall"].score
        return score.value, score.low, score.high

    assert interval(5) == interval(1)
    # The normal approximation for 40 clips.
    assert interval(1) == pytest.approx((0.5, 0.345, 0.655), abs=0.03)
