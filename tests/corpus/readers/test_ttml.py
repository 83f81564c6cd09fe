import pytest

from corpus.transcript import Word


def ttml(body):
    settings = 'xmlns:p="urn:p" p:frameRate="25" p:tickRate="1000"'
    head = '<head><agent xml:id="a"><name>Ana</name></agent></head>'
    opening = '<?xml version="1.0"?>\n<!-- A note -->'
    return f'{opening}\n<tt xmlns="urn:t" {settings}>{head}<body>\n{body}</body></tt>'


@pytest.mark.parametrize(
    ("outer", "times"),
    [
        ("", 'begin="00:00:10:05" end="00:00:12.000"'),
        ("", 'begin="10200t" dur="1800ms"'),
        ('begin="10s"', 'begin="5f" end="2s"'),
        ('begin="10s" end="20s"', 'begin="10.2" end="12"'),
    ],
)
def test_times(said, outer, times):
    body = f'<div {outer}><p {times} agent="a">If a &lt;b&gt;<br/><span>then</span> go.</p></div>'
    assert said(ttml(body)) == [(10_200, 12_000, "Ana", "If a <b> then go.")]


def test_timed_spans_are_word_times(read):
    body = (
        '<p begin="5s" end="8s"><span begin="0s" end="1s">We</span> <span begin="2s" end="3s">go.</span></p>'
    )
    assert read(ttml(body))[0].utterances[0].words == (Word(5000, 6000, "We"), Word(7000, 8000, "go."))


def test_faults_name_their_line(refusal):
    assert refusal(ttml('<p begin="soon">Hi.</p>')) == (4, "the time soon is not valid")
    assert refusal(ttml("<p>Hi."))[0] == 4
