"""How whole recordings are shared out over a pool."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from annotation.shares import Lot, share_out
from tests.cast import let_lapse, recording

OFF_TOPIC = {"segments": [{"first": 0, "off_topic": True}]}


def work_through(person, queue):
    """The minutes of each recording that the person is given, by its title."""
    done = {}
    while assignment := person.claim(queue):
        person.submit(assignment, OFF_TOPIC)
        done[assignment["recording"]["title"]] = assignment["end_ms"] // 60_000
    return done


def ingest_many(team, count):
    team.ingest(*(recording(f"r{n}", clips=1 + n % 7, per_clip=2) for n in range(count)))


@given(st.lists(st.integers(1, 500), min_size=1, max_size=40), st.integers(1, 6))
def test_every_task_goes_once_and_loads_differ_by_at_most_one_task(lengths, people):
    lots = [Lot(task, length, 1, frozenset(), frozenset()) for task, length in enumerate(lengths)]
    shares = share_out(lots, range(people)).values()
    assert sorted(task for share in shares for task in share) == list(range(len(lengths)))
    loads = [sum(lengths[task] for task in share) for share in shares]
    assert max(loads) - min(loads) <= max(lengths)


def test_someone_who_starts_first_still_gets_only_their_share_and_all_get_the_sample(team):
    ingest_many(team, 41)
    people = [team.annotator, team.colleague, team.add("third")]
    queue = team.queue("paragraphs")
    done = [work_through(person, queue) for person in people]

    minutes = [sum(each.values()) for each in done]
    assert max(minutes) - min(minutes) <= 35
    assert Counter(Counter(title for each in done for title in each).values()) == {1: 38, 3: 3}


def test_the_sample_is_at_least_one_and_follows_the_seed(team):
    ingest_many(team, 10)
    samples = [
        list(
            team.queue("paragraphs", seed=seed)
            .tasks.filter(shared=True)
            .values_list("recording__key", flat=True)
        )
        for seed in (0, 0, 1, 2, 3)
    ]
    assert {len(sample) for sample in samples} == {1}
    assert samples[0] == samples[1]
    assert len({sample[0] for sample in samples}) > 1


def test_a_shared_task_looks_like_any_other(team):
    team.ingest(*(recording(key) for key in "abc"))
    queue = team.queue("paragraphs", pool=["annotator"])
    particular = {"id", "task", "recording", "utterances", "lease_until"}
    seen = []
    while assignment := team.annotator.claim(queue):
        team.annotator.submit(assignment, OFF_TOPIC)
        seen.append({name: value for name, value in assignment.items() if name not in particular})
    assert seen == [seen[0]] * 3


def test_a_newcomer_gets_the_sample_and_a_leavers_share_goes_to_the_rest(team):
    ingest_many(team, 12)
    queue = team.queue("paragraphs")
    first = work_through(team.annotator, queue)
    team.lead.call(
        "patch", f"queues/{queue.pk}/", {"pool": ["annotator", team.add("newcomer").user.username]}
    )
    newcomer = team.add("newcomer")
    rest = work_through(newcomer, queue) | work_through(team.annotator, queue)

    assert (len(first | rest), len(first.keys() & rest.keys())) == (12, 1)
    progress = team.lead.call("get", f"queues/{queue.pk}/")["progress"]
    assert (progress["finished_tasks"], progress["labels"], progress["wanted_labels"]) == (12, 13, 13)


def test_a_recording_that_is_skipped_or_abandoned_goes_to_someone_else(team):
    ingest_many(team, 6)
    queue = team.queue("paragraphs", overlap=1)
    skipped = team.annotator.claim(queue)
    team.annotator.call("post", f"assignments/{skipped['id']}/skip/", {"reason": "unsure"})
    abandoned = team.annotator.claim(queue)
    let_lapse(abandoned)
    assert {skipped["recording"]["title"], abandoned["recording"]["title"]} <= work_through(
        team.colleague, queue
    ).keys()


def test_an_overlap_given_alone_is_for_every_recording(team):
    ingest_many(team, 5)
    queue = team.queue("paragraphs", overlap=2)
    done = [work_through(person, queue) for person in (team.annotator, team.colleague, team.add("third"))]
    assert Counter(title for each in done for title in each) == {f"r{n}": 2 for n in range(5)}


def test_chapters_have_a_sample_though_most_recordings_never_get_paragraphs(team):
    paragraphs = {"task": "paragraphs", "segments": [{"first": 0}]}
    team.ingest(*(recording(f"r{n}", annotations=[paragraphs] if n < 4 else []) for n in range(40)))
    for seed in range(5):
        assert team.queue("chapters", seed=seed).tasks.filter(shared=True).count() in (1, 2)


def test_a_full_overlap_holds_for_new_clips_after_an_old_recording_stops_matching(team):
    team.ingest(recording("a", title="Paint"))
    queue = team.queue(overlap=3, filters={"keywords": ["paint"]})
    team.ingest(recording("a", title="Cook"), recording("b", title="Paint"))
    assert list(queue.tasks.values_list("overlap", flat=True)) == [3, 3]


def test_a_sampled_recording_that_is_offered_again_has_room_for_both(team):
    ingest_many(team, 1)
    queue = team.queue("paragraphs")
    skipped = team.annotator.claim(queue)
    team.annotator.call("post", f"assignments/{skipped['id']}/skip/", {"reason": "unsure"})
    team.lead.call("post", f"queues/{queue.pk}/tasks/{skipped['task']}/restore/")
    assert [len(work_through(person, queue)) for person in (team.annotator, team.colleague)] == [1, 1]


def test_the_sample_is_finished_without_someone_who_left_holding_it(team):
    ingest_many(team, 1)
    queue = team.queue("paragraphs", pool=["ANNOTATOR", "colleague"])
    held = team.annotator.claim(queue)
    team.lead.call("delete", f"members/{team.annotator.user.memberships.get().pk}/")
    work_through(team.colleague, queue)
    let_lapse(held)
    assert team.colleague.claim(queue) is None
    shown = team.lead.call("get", f"queues/{queue.pk}/")
    assert (shown["pool"], shown["progress"]["finished_tasks"]) == (["colleague"], 1)
