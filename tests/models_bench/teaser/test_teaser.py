"""`teaser`, from a release to a scored run, on tiny models."""

from collections import defaultdict
from types import SimpleNamespace

import msgspec
import pytest
import torch
import transformers

from corpus.text.language import language
from models_bench.predict import predict
from models_bench.score import score
from models_bench.teaser.assembly import assemble
from models_bench.teaser.drafting import Decoder
from models_bench.teaser.material import Material
from models_bench.teaser.names import NameCheck, Vocabulary, whole_words, without_speaker
from models_bench.teaser.salience import Wording
from models_bench.teaser.scoring import load_writer
from models_bench.teaser.settings import PRESETS
from models_bench.teaser.talks import Talk, in_form
from models_bench.train import train
from tests.cast import write_bundle
from tests.models_bench.keyphrase.neural.tiny_models import build_tiny_generator
from tests.models_bench.releases import TOPICS, recording, write_release
from workspace.errors import Refused
from workspace.progress import QUIET

SHORT_RUN = {
    "steps": 150,
    "learning_rate": 0.01,
    "bfloat16": False,
    "train_embeddings": True,
    "input_tokens": 64,
    "output_tokens": 20,
    "least_tokens": 0,
    "steering": 1,
    "top_tokens": 400,
}


def lines(name, topic):
    return [f"Now we turn to the {topic}.", f"In {name} the {topic} is what we need."]


def teaser_of(topic):
    return f"So we need the {topic}."


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    talks = []
    for n, split in enumerate(["train"] * 16 + ["test"] * 4):
        topic = TOPICS[n % 4][0]
        talks.append(recording(f"lesson-{n}", split, [lines(f"lesson-{n}", topic)]))
        talks[-1][0].description = teaser_of(topic)
    return write_release(tmp_path_factory.mktemp("release"), talks)


def trained(kind, release, folder, **settings):
    build_tiny_generator(kind, folder / "base")
    settings = SHORT_RUN | {"base_model": str(folder / "base")} | settings
    train("teaser", release, folder / "run", settings=settings)
    return str(folder / "run")


@pytest.fixture(scope="module")
def run(release, tmp_path_factory):
    return trained("t5", release, tmp_path_factory.mktemp("t5"))


def test_a_run_learns_the_descriptions_and_beats_the_opening(run, release):
    assert score(run, release).rouge2.value > 0.7 > score("first-words", release).rouge2.value


@pytest.mark.parametrize("drafts", [1, 3])
def test_any_sequence_to_sequence_model_can_be_tuned(release, tmp_path, drafts):
    run = trained("bart", release, tmp_path, steps=60, drafts=drafts, reads="opening", form="asr-like")
    assert score(run, release).rouge2.value > 0.5


def test_a_teaser_depends_on_neither_its_description_nor_the_other_talks(run, tmp_path):
    def teasers(*talks):
        return [row.text for row in predict(run, write_bundle(tmp_path / "talks.jsonl", talks))]

    talks = [
        {"id": said, "utterances": [{"text": text} for text in lines("lesson-1", said)]} for said, _ in TOPICS
    ]
    assert teasers(*talks) == [teasers(talk | {"description": "Roman roads."})[0] for talk in talks]


def test_a_draft_that_names_a_stranger_gives_way_to_the_opening(run, monkeypatch):
    writer = load_writer(run)
    monkeypatch.setattr(writer, "materials", lambda talks, _: [Material({}, [])] * len(talks))
    monkeypatch.setattr(writer, "drafts", lambda talks, *_: [["We need Ann Lee."] * 2] * len(talks))
    talk = Talk(id="talk", language="en", utterances=["We need it."])
    assert writer([talk, msgspec.structs.replace(talk, group="Ann Lee")], QUIET) == [
        "We need it.",
        "We need Ann Lee.",
    ]


def test_steering_draws_drafts_to_the_likely_words(run):
    writer = load_writer(run)
    talk = Talk(id="talk", language="en", utterances=lines("lesson-1", TOPICS[0][0]))
    free, steered = writer.drafts([talk] * 2, [Material({}, []), Material({"need what": 100}, [])], QUIET)
    assert not any("need what" in each for each in free)
    assert any("need what" in each for each in steered)


def test_the_title_and_quotations_are_the_talks_own_words(run):
    talk = Talk(
        id="talk", language="en", title="Why paint?", utterances=["Hi.", 'so we "need" the sky to be blue']
    )
    [material] = load_writer(run).materials([talk], QUIET)
    assert material.sentences == ["\"So we 'need' the sky to be blue.\"", "Why paint?"]


def test_a_name_earns_its_place_in_a_teaser_once():
    sentences = ["Ann Lee paints clouds.", "Ann Lee waves.", "She mixes colours."]
    chances = defaultdict(
        float, {"ann": 1, "lee": 1, "ann lee": 1, "paints clouds": 0.5, "mixes colours": 0.6}
    )
    salience = SimpleNamespace(chances=lambda *_: chances, tallies=SimpleNamespace(description_words=8))
    wording = Wording(Talk(id="talk", language="en", group="Ann Lee", utterances=[]))
    drafts = [[each] for each in sentences]
    assert assemble(drafts, sentences, wording, salience) == [sentences[0], sentences[2]]


def test_the_recognised_form_needs_recognised_transcripts(release, tmp_path):
    with pytest.raises(Refused, match="needs recognised transcripts"):
        train("teaser", release, tmp_path / "run", settings={"form": "recognised"})


@pytest.mark.parametrize("tied", [True, False])
def test_the_fast_decoder_gives_the_logits_of_transformers(tied):
    torch.manual_seed(0)
    sizes = {"vocab_size": 30, "d_model": 16, "d_kv": 4, "d_ff": 16, "num_layers": 2, "num_heads": 3}
    network = transformers.T5ForConditionalGeneration(
        transformers.T5Config(tie_word_embeddings=tied, **sizes)
    ).eval()
    sources, drafts = [[5, 6, 7, 8, 1], [9, 1]], torch.randint(2, 30, (4, 5))
    with torch.inference_mode():
        plain = torch.cat(
            [
                network(torch.tensor([sources[row // 2]]), decoder_input_ids=drafts[row : row + 1]).logits
                for row in range(4)
            ]
        )
        decoder = Decoder(network, sources, 2, 5)
        for at, going in enumerate([[0, 1, 2, 3], [0, 1, 2, 3], [1, 2, 3], [1, 3], [3]]):
            logits = network.lm_head(decoder.step(drafts[going, at], torch.tensor(going), at))
            torch.testing.assert_close(logits, plain[going, at], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("Ann Lee shows the gates.", True),
        ("She shows how Obama paid the bill.", True),
        ("Zorblat shows the gates.", False),
        ("She shows zorblat the gates.", False),
        ("Bill Gates shows the gates.", False),
        ("Bill shows the gates.", False),
        ("She shows Bill the gates.", False),
        ("Ann Obama shows the gates.", False),
    ],
)
def test_a_teaser_names_only_whom_its_input_names(sentence, kept):
    vocabulary = Vocabulary.learn(["So he shows the gates, and paid the bill.", "So Bill Gates met Obama."])
    talk = Talk(id="talk", language="en", group="Ann Lee", utterances=["then obama paid the bill"])
    assert NameCheck(vocabulary).grounded([sentence], talk) == [sentence] * kept


@pytest.fixture(scope="module")
def vocabulary_of_one_talk():
    tokenizer = transformers.AutoTokenizer.from_pretrained(PRESETS["default"].base_model)
    return Vocabulary.learn(["So we paid the bill, and left our mark."], whole_words(tokenizer))


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("In this funny talk, the speaker explores why cities matter.", True),
        ("Learn how she shares her research.", True),
        ("She thanks Obama.", True),
        ("She thanks john.", False),
        ("She thanks Sarah.", False),
        ("She thanks zorblat.", False),
        ("Bill shares his research.", False),
        ("Mark shares his research.", False),
        ("Grace shares her research.", False),
    ],
)
def test_few_training_talks_make_no_names_of_ordinary_words(vocabulary_of_one_talk, sentence, kept):
    talk = Talk(id="talk", language="en", utterances=["then obama paid the bill"])
    assert NameCheck(vocabulary_of_one_talk).grounded([sentence], talk) == [sentence] * kept


def test_tokens_without_case_make_no_word_ordinary():
    assert Vocabulary.learn([], ["the", "john"]).ordinary == []
    assert Vocabulary.learn([], ["the", "John", "john", "Ann"]).never_names == ["the"]


def test_a_target_loses_the_speaker_whom_its_input_lacks():
    described = "Here, marine biologist Ann Lee dives. Lee's boat waits."
    assert (
        without_speaker(described, "Ann Lee", language("en"))
        == "Here, the speaker dives. The speaker's boat waits."
    )


@pytest.mark.parametrize(
    ("form", "read"),
    [
        ("clean", ["Hi, Ann.", "It's 25."]),
        ("asr-like", ["hi ann", "it's twenty five"]),
        ("recognised", ["high an its twenty five"]),
    ],
)
def test_the_three_forms_of_the_input(form, read):
    talk = Talk(
        id="talk",
        language="en",
        utterances=["Hi, Ann. (Applause) It's 25."],
        recognised=["HIGH AN ITS TWENTY FIVE"],
    )
    assert in_form(talk, form).utterances == read
