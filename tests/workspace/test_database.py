"""What must hold on both databases, and how transactions take turns on PostgreSQL."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier, Event

import pytest
from django.db import connection, connections, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import json

from corpus.models import Recording
from corpus.search import matching, needles
from corpus.text.language import language
from tests.cast import ABSTRACT, recording
from tests.served import PATIENCE_SECONDS, wait_for
from workspace.database import beside_others, go_alone
from workspace.errors import Refused
from workspace.models import Job, Project, User
from workspace.nul import json_without_nul

with_commits = pytest.mark.django_db(transaction=True)


def together(*works):
    def run(work):
        with closing(connections["default"]):
            return work()

    with ThreadPoolExecutor(len(works)) as pool:
        return list(pool.map(run, works))


def lengthen_name(*_):
    """Right only if nobody else writes between its reading and its writing."""
    project = Project.objects.get()
    time.sleep(0.02)
    project.name += "+"
    project.save()


@pytest.fixture
def people():
    Project.objects.create(slug="streams", name="")
    return [User.objects.create(username=name) for name in "abcd"]


@with_commits
def test_transactions_that_read_and_then_write_lose_nothing(people):
    together(*[transaction.atomic(lengthen_name)] * 4)
    assert Project.objects.get().name == "++++"


@with_commits
def test_a_write_outside_a_transaction_waits_for_one_that_is_under_way(people):
    has_read = Event()

    @transaction.atomic
    def save_all_fields():
        project = Project.objects.get()
        has_read.set()
        time.sleep(0.2)
        project.save()

    together(save_all_fields, lambda: has_read.wait() and Project.objects.update(name="Renamed"))
    assert Project.objects.get().name == "Renamed"


@with_commits
@pytest.mark.parametrize(
    "work",
    [
        beside_others(Job)(lengthen_name),
        beside_others(Project)(lambda _: transaction.atomic(lengthen_name)()),
        beside_others(Project)(lambda _: go_alone() or lengthen_name()),
    ],
    ids=["writes another table", "opens a transaction", "asks to"],
)
def test_work_beside_others_is_done_once_and_alone_when_it_must_be(people, work):
    together(*[lambda person=person: work(person) for person in people])
    assert Project.objects.get().name == "++++"


@with_commits
def test_one_persons_work_takes_turns(people):
    together(*[lambda: beside_others(Project)(lengthen_name)(people[0])] * 4)
    assert Project.objects.get().name == "++++"


@with_commits
@pytest.mark.services
def test_different_peoples_work_runs_at_once_and_a_deadlock_among_them_is_undone(people):
    both_hold_one, tries = Barrier(2, timeout=PATIENCE_SECONDS), []

    @beside_others(User)
    def rename(person, other):
        tries.append(person)
        User.objects.filter(pk=person.pk).update(password="changed")
        if len(tries) <= 2:
            both_hold_one.wait()
        User.objects.filter(pk=other.pk).update(password="changed")

    together(lambda: rename(*people[:2]), lambda: rename(*people[1::-1]))
    assert (len(tries), User.objects.filter(password="changed").count()) == (3, 2)


@with_commits
@pytest.mark.services
@pytest.mark.parametrize("later_tasks", [2, 30])
def test_a_claim_passes_a_task_that_another_is_taking_and_comes_back_to_it(team, later_tasks):
    team.ingest(recording("talk", clips=later_tasks + 1, per_clip=1))
    queue, locked, clips = team.queue(overlap=2), Event(), []

    @beside_others()
    def hold_first_task(_):
        list(queue.tasks.order_by("id").select_for_update(no_key=True)[:1])
        locked.set()
        wait_for(lambda: len(clips) == later_tasks, "the other claims")

    def label():
        assignment = team.annotator.claim(queue)
        team.annotator.submit(assignment)
        clips.append(assignment["clip"])

    together(
        lambda: hold_first_task(team.colleague.user),
        lambda: locked.wait() and [label() for _ in range(later_tasks)],
    )
    label()
    assert (clips, team.annotator.claim(queue)) == ([*range(1, later_tasks + 1), 0], None)


@with_commits
@pytest.mark.services
def test_a_connection_that_the_server_ended_is_found_out_before_it_is_used():
    connection.ensure_connection()
    assert connection.is_usable()
    backend = connection.connection.get_backend_pid()
    together(
        lambda: connections["default"].cursor().execute("SELECT pg_terminate_backend(%s, 5000)", [backend])
    )
    assert not connection.is_usable()
    connection.close()


@given(st.text('\0\\u0a"'))
def test_only_nul_is_taken_out_of_json(text):
    assert json.decode(json_without_nul(json.encode(text))) == text.replace("\0", "")


def test_a_nul_in_a_label_a_search_or_a_log_does_no_harm(team):
    team.ingest(recording("talk"))
    assignment = team.annotator.claim(team.queue())
    for _ in range(2):
        team.annotator.submit(assignment, {"extract": [0], "abstract": f"\0{ABSTRACT}"})
    assert team.project.labels.get().content["abstract"] == ABSTRACT
    assert not matching(Recording.objects.all(), "nothing\0 here")
    assert not Project.objects.filter(slug="streams\0").exists()
    Job.objects.create(project=team.project, name="chore", log="a\0b", result=["\0", "kept"])
    assert Job.objects.get(name="chore").result[1] == "kept"


def test_text_sorts_by_code_point_whatever_the_locale(db):
    names = ["a b", "B", "ab", "é", "z", "_"]
    Project.objects.bulk_create(Project(slug=f"p{n}", name=name) for n, name in enumerate(names))
    assert list(Project.objects.order_by("name").values_list("name", flat=True)) == sorted(names)


@pytest.mark.services
def test_a_value_that_its_column_cannot_hold_is_refused_in_words(db):
    with pytest.raises(Refused, match="too long"), transaction.atomic():
        Project.objects.create(slug="p", name="x" * 10_000)


WORDS = [
    "paint",
    "painting",
    "don't",
    "o'clock",
    "a",
    "3.5",
    "naïve",
    "x" * 16,
    "x" * 3000,
    "e_mail",
    "Σοφία",
]


def test_search_finds_exactly_the_recordings_whose_words_hold_every_term(team):
    texts = [" ".join(WORDS[start::step]) for step in (1, 2, 3) for start in range(4)]
    team.ingest(*({"id": f"#{n}#", "utterances": [{"text": text}]} for n, text in enumerate(texts)))
    stored = dict(Recording.objects.values_list("key", "words__transcript"))
    word = st.sampled_from(WORDS).flatmap(lambda each: st.sampled_from([each[:20], each[:17], each[1:4]]))
    term = word | st.tuples(word, word).map(lambda pair: '"{} {}"'.format(*pair)) | st.text("&|!:*\\'()a")

    @settings(suppress_health_check=list(HealthCheck))
    @given(st.lists(term, min_size=1, max_size=3).map(" ".join))
    def compare(query):
        if terms := needles(query, language("en")):
            holding = {key for key, words in stored.items() if all(each in words for each in terms)}
            assert {each.key for each in matching(Recording.objects.all(), query)} == holding

    compare()


@pytest.mark.services
def test_search_uses_the_index_and_finds_a_recording_with_more_words_than_it_holds(team):
    team.ingest(recording("vast"), recording("small"))
    vast = Recording.objects.get(key="vast")
    vast.words.transcript = " " + " ".join(f"word{n:012}" for n in range(70_000)) + " "
    vast.words.save()
    found = matching(Recording.objects.all(), "word000000069999")
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_indexscan = off")
    assert list(found) == [vast]
    assert "lexemes" in found.explain()
