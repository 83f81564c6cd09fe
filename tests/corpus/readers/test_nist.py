def test_ctm_takes_the_first_of_its_choices(read):
    rows = ["1 .5 We 0.9", "* * <ALT_BEGIN>", "1.5 .5 go", "* * <ALT>", "1.5 .5 know", "* * <ALT_END>"]
    [transcript] = read(";; A comment\n" + "\n".join(f"talk.wav A {row}" for row in rows))
    assert (transcript.id, transcript.media) == ("talk", "talk.wav")
    assert [(each.start_ms, each.end_ms, each.text) for each in transcript.utterances] == [
        (1000, 2000, "We go")
    ]


def test_stm_holds_several_recordings(read):
    content = """a 1 Ana 3 4 <o,f0> { um / uh } bye { @ / you }
b 1 Ben 0 1 <unk> there
a 1 gap 2 3 ignore_time_segment_in_scoring
b 1 Ben 5 6 so
a 1 Eve 1 2 <o,f0> hi"""
    assert {each.id: [said.text for said in each.utterances] for each in read(content)} == {
        "a": ["hi", "um bye"],
        "b": ["<unk> there", "so"],
    }


def test_a_bad_line_is_named(refusal):
    cause = "a line must give a recording, channel, start, duration and word, not “a 1 soon 1 go”"
    assert refusal("a 1 0 1 so\na 1 1 1 we\na 1 soon 1 go") == (3, cause)
