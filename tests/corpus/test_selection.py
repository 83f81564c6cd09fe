"""What filters leave."""

import gzip
import json
import re
from collections import Counter

import pytest

from corpus.text.language import language
from tests.cast import command, recording


def funnel(team, status=None, **filters):
    answer = team.reviewer.call("post", "projects/streams/selection/", filters, status)
    return answer if status else [(step["clips"], step["recordings"]) for step in answer["funnel"]]


def spoken(text, code="en", **fields):
    return {"id": "talk", "language": code, "utterances": [{"start": 0, "end": 5, "text": text}], **fields}


def sized(key, title, *clips):
    """Each clip is given as (utterances, words)."""
    utterances = [
        {
            "start": 300 * number + n,
            "end": 300 * number + n + 1,
            "text": "so " * (1 if n else words - count + 1),
        }
        for number, (count, words) in enumerate(clips)
        for n in range(count)
    ]
    return {"id": key, "title": title, "utterances": utterances}


@pytest.mark.parametrize(
    ("code", "text", "keyword", "found"),
    [
        ("en", "Digital ART, today", "art", True),
        ("en", "A smart start", "art", False),
        ("en", "Character  design!", "character design", True),
        ("en", "Design a character", "character design", False),
        ("en", "Some art", "a_t", False),
        ("es", "¿ILUSTRACIÓN o diseño?", "ilustración", True),
        ("es", "Ilustracio\u0301n", "ilustración", True),
        ("es", "Diseño", "dise", False),
        ("ja", "今日は水彩で風景を描きます。", "風景", True),
        ("ja", "ｲﾗｽﾄの練習", "イラスト", True),
        ("ja", "パーティーに行く", "パー", False),
    ],
)
def test_a_keyword_is_whole_words_in_any_case_and_language(team, code, text, keyword, found):
    team.ingest(spoken(text, code, title=text, description=text))
    for place in ("title", "description", "transcript"):
        assert funnel(team, keywords=[keyword, "absent"], keywords_in=[place])[-1] == (found, found)


def test_a_keyword_is_sought_only_where_asked_and_follows_a_new_title(team):
    team.ingest(spoken("Clouds.", title="Sky", description="Brushes"))
    assert funnel(team, keywords=["clouds", "brushes"])[-1] == (0, 0)
    team.ingest(spoken("Clouds.", title="Clouds"))
    assert funnel(team, keywords=["clouds"])[-1] == (1, 1)


@pytest.mark.parametrize(
    ("code", "text", "words"), [("es", "¿Qué pintamos hoy, señora?", 4), ("ja", "私は猫が好きです。", 6)]
)
def test_words_are_counted_by_language(team, code, text, words):
    team.ingest(spoken(text, code))
    assert funnel(team, min_words=words, max_words=words)[-1] == (1, 1)


@pytest.mark.parametrize(("noun", "size"), [("words", 80), ("utterances", 10), ("seconds", 300)])
def test_bounds_include_their_ends(team, noun, size):
    team.ingest(recording("talk"))
    bounds = [("min", size), ("min", size + 1), ("max", size), ("max", size - 1), ("max", 0)]
    assert [funnel(team, **{f"{end}_{noun}": limit})[-1][0] for end, limit in bounds] == [1, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("filters", "field"),
    [
        ({"min_words": 9, "max_words": 3}, "max_words"),
        ({"min_clips": -1}, "min_clips"),
        ({"keywords": ["?!"]}, "keywords"),
        ({"min_word": 3}, "min_word"),
    ],
)
def test_a_filter_that_makes_no_sense_is_named(team, filters, field):
    team.ingest(recording("talk"))
    assert field in funnel(team, 400, **filters)


def test_the_suggested_keywords_are_the_commonest_title_words_without_stop_words(team):
    titles = {"en": "The fresco, the fresco and 2 oils", "es": "El fresco de la montaña", "ja": "猫の絵"}
    team.ingest(*(recording(code, title=title, language=code) for code, title in titles.items()))
    suggested = team.reviewer.call("get", "projects/streams/keywords/")["keywords"]
    assert suggested[0] == {"word": "fresco", "titles": 2}
    assert {each["word"] for each in suggested[1:]} == {"oils", "montaña", "猫", "絵"}


def test_the_streamhover_preset_is_the_recipe_of_appendix_a(team):
    valid = [(39, 333)] * 4
    team.ingest(
        sized("kept", "Painting", *valid, (39, 333), (38, 333), (39, 332)),
        sized("too few valid clips", "Painting", *valid, (38, 400)),
        sized("no keyword", "The", *valid, *valid),
    )
    assert funnel(team, preset="streamhover") == [(20, 3), (12, 2), (11, 2), (9, 2), (5, 1)]
    assert funnel(team, preset="streamhover", min_clips=4)[-1] == (9, 2)


def test_the_funnel_of_the_behance_streams_equals_a_count_made_from_the_file(db, samples):
    path = samples / "data/behance.jsonl.gz"
    command("ingest", "behance", path)
    selected = command("select", "behance", "--preset", "streamhover")

    titles, words, utterances = {}, Counter(), Counter()
    with gzip.open(path) as file:
        for stream in map(json.loads, file):
            titles[stream["id"]], elapsed = set(re.findall(r"[^\W_]+", stream["title"].lower())), 0
            for utterance in stream["utterances"]:
                count = sum(any(map(str.isalnum, word)) for word in utterance["text"].split())
                # The streams are untimed, and five minutes at 150 words a minute are 750 words.
                clip = (stream["id"], elapsed // 750)
                words[clip] += count
                utterances[clip] += 1
                elapsed += count or 1
    in_titles = Counter(
        word
        for title in titles.values()
        for word in title
        if len(word) > 1 and not word.isdigit() and not language("en").is_stop_word(word)
    )
    keywords = set(sorted(in_titles, key=lambda word: (-in_titles[word], word))[:50])
    steps = [list(words)]
    steps.append([clip for clip in steps[-1] if titles[clip[0]] & keywords])
    steps.append([clip for clip in steps[-1] if words[clip] >= 333])
    steps.append([clip for clip in steps[-1] if utterances[clip] > 38])
    valid = Counter(stream for stream, _ in steps[-1])
    steps.append([clip for clip in steps[-1] if valid[clip[0]] >= 5])

    assert [(step["clips"], step["recordings"]) for step in selected["funnel"]] == [
        (len(clips), len({stream for stream, _ in clips})) for clips in steps
    ]
