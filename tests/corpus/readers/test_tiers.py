from corpus.readers import inspect_file
from corpus.transcript import Word


def textgrid(tiers):
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "xmin = 0",
        "xmax = 9",
        "tiers? <exists>",
    ]
    lines += [f"size = {len(tiers)}", "item []:"]
    for number, (name, spans) in enumerate(tiers.items(), 1):
        lines += [f"item [{number}]:", 'class = "IntervalTier"', f'name = "{name}"', "xmin = 0", "xmax = 9"]
        lines += [f"intervals: size = {len(spans)}"]
        for at, (start, end, text) in enumerate(spans, 1):
            lines += [f"intervals [{at}]:", f"xmin = {start}", f"xmax = {end}", f'text = "{text}"']
    return "\n".join(lines)


ALIGNED = textgrid(
    {
        "Ana - utterances": [(1e-05, 2, 'Say ""hi"".')],
        "Ana - words": [(0, 1, "say"), (1, 1.5, "sp"), (1.5, 2, "hi")],
        "Ana - phones": [(0, 1, "S")],
        "Ben - words": [(3, 4, "hello")],
        "comments": [(0, 9, "Noisy.")],
    }
)


def test_speech_tiers_are_found_and_take_their_word_times(read, tmp_path):
    assert [(each.speaker, each.text, each.words) for each in read(ALIGNED)[0].utterances] == [
        ("Ana", 'Say "hi".', (Word(0, 1000, "Say"), Word(1500, 2000, '"hi".'))),
        ("Ben", "hello", (Word(3000, 4000, "hello"),)),
    ]
    inspection = inspect_file(tmp_path / "upload")
    assert (len(inspection.tiers), inspection.tiers_in_use) == (5, ("Ana - utterances", "Ben - words"))


def test_tiers_can_be_chosen(said, refusal):
    assert said(ALIGNED, tiers=("Comments",)) == [(0, 9000, "comments", "Noisy.")]
    assert "Choose from Ana - utterances, Ana - words" in refusal(ALIGNED, tiers=("Eve",))[1]


def test_a_textgrid_that_is_cut_short_is_refused(refusal):
    assert refusal(ALIGNED[: ALIGNED.index("item [4]")]) == (None, "the TextGrid is cut short")


def test_elan_speech_under_a_tier_of_references(said):
    def tier(name, text, link, parent=""):
        value = f'<A ANNOTATION_ID="{name}" {link}><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></A>'
        return f'<TIER TIER_ID="{name}" {parent}><ANNOTATION>{value}</ANNOTATION></TIER>'

    content = (
        '<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="100"/>'
        '<TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="900"/></TIME_ORDER>'
        + tier("ref@Ana", "001", 'TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"')
        + tier("tx@Ana", "Hola.", 'ANNOTATION_REF="ref@Ana"', 'PARENT_REF="ref@Ana"')
        + tier("en@Ana", "Hello.", 'ANNOTATION_REF="tx@Ana"', 'PARENT_REF="tx@Ana"')
        + "</ANNOTATION_DOCUMENT>"
    )
    assert said(content) == [(100, 900, "Ana", "Hola.")]
