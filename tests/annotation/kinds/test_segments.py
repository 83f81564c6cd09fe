"""Paragraph and chapter labels, through the API and into a release."""

import json

import pytest

from annotation.releases.format import ChapterRow, SegmentRow, read_table
from annotation.releases.write import ReleaseOptions, write_release

LINES = [
    "Hello everyone, can you hear me?",
    "First we add a layer mask. It hides the sky.",
    "Layer masks are easy to undo.",
    "Now pick a soft brush.",
    "The brush goes over the café sign 🎨.",
    "Last, export the picture.",
]
PARAGRAPHS = [
    {"first": 0, "off_topic": True},
    {"first": 1, "keyphrases": ["layer mask"]},
    {"first": 3, "keyphrases": ["soft brush", "café sign"]},
    {"first": 5, "keyphrases": ["export"]},
]
CHAPTERS = [
    {"first": 0, "keyphrases": ["hiding things"]},
    {"first": 3, "keyphrases": ["Soft brushes", "finishing"]},
]


def talk(key="talk", lines=LINES, **fields):
    utterances = [{"start": 10 * n, "end": 10 * n + 8, "text": text} for n, text in enumerate(lines)]
    return {"id": key, "split": "train", "utterances": utterances, **fields}


def label(person, queue, segments, status=200):
    assignment = person.claim(queue)
    person.submit(assignment, {"segments": segments}, status)
    return assignment


def findings(person, assignment, segments):
    found = person.call("post", f"assignments/{assignment['id']}/check/", {"segments": segments})["findings"]
    return [(each["rule"], each["level"], each["segment"], each["phrase"]) for each in found]


def released(team, table, row_type):
    write_release(team.project, ReleaseOptions(), team.folder / "release")
    return list(read_table(team.folder / "release", table, "train", row_type))


@pytest.fixture
def paragraphs(team):
    team.ingest(talk())
    return team.queue("paragraphs", pool=["annotator"])


@pytest.fixture
def chapters(team, paragraphs):
    return team.queue("chapters")


def test_a_task_is_the_whole_recording_with_a_lease_of_days(team):
    team.ingest(talk(lines=LINES * 20))
    assignment = team.annotator.claim(team.queue("paragraphs"))
    assert [utterance["index"] for utterance in assignment["utterances"]] == list(range(120))
    assert (assignment["clip"], assignment["lease_seconds"]) == (None, 3 * 24 * 3600)


@pytest.mark.parametrize(
    ("segments", "cause"),
    [
        ([], "must start at utterance 0"),
        ([{"first": 1, "off_topic": True}], "must start at utterance 0"),
        ([{"first": 0, "off_topic": True}] * 2, "after the one before it"),
        ([{"first": 0, "off_topic": True}, {"first": 6, "off_topic": True}], "after the last utterance"),
        ([{"first": 0, "keyphrases": ["brush"], "off_topic": True}], "has no phrases"),
        ([{"first": 0, "keyphrases": ["  "]}], "needs a phrase"),
        ([{"first": 0, "keyphrases": ["hard brush"]}], "“hard brush” is not in this paragraph"),
        ([{"first": 0, "keyphrases": ["rush"]}], "“rush” is not in this paragraph"),
        ([{"first": 0, "keyphrases": ["x" * 201]}], "at most 200 characters"),
    ],
)
def test_a_broken_label_is_refused_by_its_field(team, paragraphs, segments, cause):
    refusal = team.annotator.submit(team.annotator.claim(paragraphs), {"segments": segments}, 400)
    assert cause in refusal["segments"][0]


@pytest.mark.parametrize(("level", "status"), [("block", 400), ("warn", 200), ("off", 200)])
def test_the_lead_sets_how_hard_a_rule_is(team, paragraphs, level, status):
    team.lead.call("patch", f"queues/{paragraphs.pk}/", {"rules": {"not_in_neighbours": level}})
    segments = [{"first": 0, "keyphrases": ["layer mask"]}, {"first": 2, "keyphrases": ["export"]}]
    assignment = team.annotator.claim(paragraphs)
    expected = [] if level == "off" else [("not_in_neighbours", level, 0, "layer mask")]
    assert findings(team.annotator, assignment, segments) == expected
    team.annotator.submit(assignment, {"segments": segments}, status)


@pytest.mark.parametrize(
    ("language", "text", "present", "absent"),
    [
        ("en", "She paints the café signs 🎨", ["Painting", "cafe\u0301 sign", "🎨"], ["pain", "🎭"]),
        ("es", "Añadimos dos máscaras de capa.", ["máscara de capa"], ["cara"]),
        ("ja", "今日は機械学習の基礎を話します。", ["機械学習", "基礎"], ["深層学習"]),
    ],
)
def test_matching_follows_the_language(team, language, text, present, absent):
    team.ingest(talk(lines=[text], language=language))
    assignment = team.annotator.claim(team.queue("paragraphs"))
    found = findings(team.annotator, assignment, [{"first": 0, "keyphrases": present + absent}])
    assert found == [("in_paragraph", "block", 0, phrase) for phrase in absent]


def test_phrases_keep_their_order_and_spelling_but_not_their_repeats(team, paragraphs):
    assignment = label(
        team.annotator, paragraphs, [{"first": 0, "keyphrases": [" Soft  brush", "🎨", "soft brush"]}]
    )
    stored = team.annotator.call("get", f"assignments/{assignment['id']}/")["label"]
    assert stored == {"segments": [{"first": 0, "keyphrases": ["Soft brush", "🎨"]}]}


def test_a_recording_enters_the_chapter_queue_once_it_has_paragraphs(team, paragraphs, chapters):
    assert team.colleague.claim(chapters) is None
    label(team.annotator, paragraphs, PARAGRAPHS)
    assert team.colleague.claim(chapters)["paragraph_starts"] == [0, 1, 3, 5]


def test_imported_paragraphs_open_the_chapter_queue_too(team, chapters):
    team.ingest(
        talk(
            "other",
            LINES[::-1],
            annotations=[{"task": "paragraphs", "segments": [{"first": 0}, {"first": 2}]}],
        )
    )
    assert team.colleague.claim(chapters)["paragraph_starts"] == [0, 2]


def test_a_chapter_is_whole_paragraphs_and_warns_of_a_repeat(team, paragraphs, chapters):
    label(team.annotator, paragraphs, PARAGRAPHS)
    assignment = team.colleague.claim(chapters)
    inside = [{"first": 0, "keyphrases": ["a"]}, {"first": 2, "keyphrases": ["b"]}]
    assert "inside a paragraph" in team.colleague.submit(assignment, {"segments": inside}, 400)["segments"][0]
    repeated = [{"first": 0, "keyphrases": ["Editing"]}, {"first": 3, "keyphrases": ["edits"]}]
    assert findings(team.colleague, assignment, repeated) == [
        ("not_repeated", "warn", 0, "Editing"),
        ("not_repeated", "warn", 3, "edits"),
    ]


def test_only_the_lead_learns_that_a_chapter_repeats_a_paragraph_keyphrase(team, paragraphs, chapters):
    team.lead.call("patch", f"queues/{paragraphs.pk}/", {"rules": {"in_paragraph": "off"}})
    label(team.annotator, paragraphs, [*PARAGRAPHS[:3], {"first": 5, "keyphrases": ["secret phrase"]}])
    assignment = team.colleague.claim(chapters)
    assert findings(team.colleague, assignment, CHAPTERS) == []
    replies = [assignment, team.colleague.submit(assignment, {"segments": CHAPTERS})]
    own = f"assignments/{assignment['id']}"
    replies += [
        team.colleague.call("get", path)
        for path in (f"{own}/", f"{own}/phrases/", "projects/streams/labels/")
    ]
    assert "secret" not in json.dumps(replies)
    assert replies[3] == {"phrases": ["hiding things", "Soft brushes", "finishing"]}

    team.colleague.call("get", f"queues/{chapters.pk}/notices/", status=404)
    (notice,) = team.lead.call("get", f"queues/{chapters.pk}/notices/")["results"]
    assert (notice["repeated_phrases"], notice["basis_is_outdated"]) == (["Soft brushes"], False)


def test_the_pools_are_apart_unless_the_lead_joins_them(team):
    team.ingest(talk())
    paragraphs, chapters = team.queue("paragraphs"), team.queue("chapters")
    label(team.annotator, paragraphs, PARAGRAPHS)
    assert team.annotator.claim(chapters) is None
    assert team.colleague.claim(chapters)
    assert team.colleague.claim(paragraphs) is None
    refusal = team.lead.call("patch", f"queues/{chapters.pk}/", {"pool": ["annotator"]}, 400)
    assert "annotator would be in both" in refusal["pool"][0]

    team.lead.call("patch", f"queues/{chapters.pk}/", {"apart": False})
    assert team.annotator.claim(chapters)
    team.lead.call("patch", f"queues/{chapters.pk}/", {"apart": True}, 400)


def test_new_paragraph_cuts_reach_a_task_only_until_someone_begins_it(team, paragraphs, chapters):
    second = team.add("second")
    first_cut = label(team.annotator, paragraphs, [{"first": 0, "off_topic": True}])
    team.annotator.submit(first_cut, {"segments": PARAGRAPHS})
    label(team.colleague, chapters, CHAPTERS)
    team.annotator.submit(
        first_cut, {"segments": [{"first": 0, "off_topic": True}, {"first": 4, "keyphrases": ["export"]}]}
    )

    assert second.claim(chapters)["paragraph_starts"] == [0, 1, 3, 5]
    assert team.lead.call("get", f"queues/{chapters.pk}/notices/")["results"][0]["basis_is_outdated"]
    rows = released(team, "chapters", ChapterRow)
    assert [[paragraph.first for paragraph in row.paragraphs] for row in rows] == [[0, 1], [3, 5]]


def test_corrected_paragraph_phrases_reach_the_chapters_when_no_cut_moves(team, paragraphs, chapters):
    assignment = label(team.annotator, paragraphs, PARAGRAPHS)
    label(team.colleague, chapters, CHAPTERS)
    team.annotator.submit(
        assignment, {"segments": [*PARAGRAPHS[:3], {"first": 5, "keyphrases": ["picture"]}]}
    )
    assert released(team, "chapters", ChapterRow)[1].paragraphs[1].keyphrases[0].text == "picture"


def test_a_chapter_row_has_its_text_phrases_paragraphs_and_host_sentences(team, paragraphs, chapters):
    label(team.annotator, paragraphs, PARAGRAPHS)
    label(
        team.colleague, chapters, [{"first": 0, "keyphrases": ["hiding things", "Layer Masks"]}, CHAPTERS[1]]
    )
    released(team, "chapters", ChapterRow)
    first = json.loads((team.folder / "release/chapters/train.jsonl").read_text().splitlines()[0])
    segment = {"first": 0, "last": 2, "keyphrases": ["hiding things", "Layer Masks"], "off_topic": False}
    assert first == {
        **segment,
        "recording": "talk",
        "start": 0,
        "end": 28,
        "language": "en",
        "text": " ".join(LINES[:3]),
        "keyphrases": [{"text": "hiding things", "present": False}, {"text": "Layer Masks", "present": True}],
        "annotator": "annotator-1",
        "labels": [
            {
                "annotator": "annotator-1",
                "model_made": False,
                "segments": [segment],
                "suggestion_shown": False,
            }
        ],
        "paragraphs": [
            {"first": 0, "last": 0, "keyphrases": [], "off_topic": True},
            {
                "first": 1,
                "last": 2,
                "keyphrases": [{"text": "layer mask", "present": True, "host": "First we add a layer mask."}],
                "off_topic": False,
            },
        ],
    }


def test_a_paragraph_row_holds_everyones_overlapping_segments(team):
    cuts = [
        {"task": "paragraphs", "annotator": who, "segments": [{"first": 0}, {"first": at}]}
        for who, at in [("a", 3), ("b", 4)]
    ]
    team.ingest(talk(annotations=cuts))
    rows = released(team, "paragraphs", SegmentRow)
    spans = [[[(each.first, each.last) for each in label.segments] for label in row.labels] for row in rows]
    assert spans == [[[(0, 2)], [(0, 3)]], [[(3, 5)], [(0, 3), (4, 5)]]]


@pytest.mark.parametrize(
    ("corpus", "paragraphs", "chapters"),
    [("ami", 1631, 961), ("icsi", 1540, 465), ("inspec", 1857, 0), ("ted", 71490, 2494)],
)
def test_the_public_corpora_are_released_with_all_their_segments(team, samples, corpus, paragraphs, chapters):
    team.ingest_files(samples / f"data/{corpus}.jsonl.gz")
    files = write_release(team.project, ReleaseOptions(), team.folder / "release").files
    splits = ("train", "validation", "test")
    rows = [
        sum(files[f"{table}/{split}.jsonl"].rows for split in splits) for table in ("paragraphs", "chapters")
    ]
    assert rows == [paragraphs, chapters]
