"""The ranker, the Quantized Transformer, and BART and T5 as summarizers."""

from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from models_bench.compare import compare
from models_bench.predict import predict
from models_bench.run_folder import read_curve
from models_bench.score import score
from models_bench.summarize.clips import labelled_clips, selected_clips
from models_bench.summarize.systems import summarize
from models_bench.train import train
from tests.cast import write_bundle
from tests.models_bench.keyphrase.neural.tiny_models import tiny_settings
from tests.models_bench.releases import babble, label, recording, write_release
from tests.models_bench.summarize.meetings import meeting, meetings
from tests.models_bench.summarize.test_baselines import clip
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused
from workspace.progress import QUIET

pytest.importorskip("torch", reason="these models need the models extra")

MODELS = ("ranker", "quantized-transformer", "bart-summarizer", "t5-summarizer")


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("meetings"), meetings())


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    encoder = build_tiny_encoder(tmp_path_factory.mktemp("encoder"))["encoder"]
    writing = {"steps": 40, "least_tokens": 0, "beams": 2, "input_tokens": 24, "output_tokens": 16}
    sizes = {"width": 32, "heads": 2, "encoder_layers": 1, "feed_forward": 32, "codes": 32, "vocabulary": 100}
    return {
        "ranker": {"encoder": encoder, "trees": 60, "networks": 1, "folds": 2},
        "quantized-transformer": sizes | {"steps": 60, "batch_size": 16, "learning_rate": 0.01},
        **{
            f"{name}-summarizer": tiny_settings(name, tmp_path_factory.mktemp(name)) | writing
            for name in ("bart", "t5")
        },
    }


@pytest.fixture(scope="module")
def runs(release, tiny, tmp_path_factory):
    folders = {model: tmp_path_factory.mktemp(model) for model in MODELS}
    for model, folder in folders.items():
        train(model, release, folder, settings=tiny[model])
    return folders


@pytest.fixture(scope="module")
def ranker(runs):
    from models_bench.summarize.ranker.summarizer import load_ranker

    return load_ranker(runs["ranker"])


@pytest.mark.parametrize("model", MODELS)
def test_held_out_labels_change_no_prediction(model, runs, release, tiny, tmp_path):
    relabelled = write_release(tmp_path / "release", meetings(lambda picks: [0, 1]))
    train(model, relabelled, tmp_path / "run", settings=tiny[model])
    first, second = (
        summarize(str(run), list(labelled_clips(folder, "test")), QUIET)
        for run, folder in ((runs[model], release), (tmp_path / "run", relabelled))
    )
    assert first == second
    assert all(first)


@pytest.mark.parametrize("model", MODELS)
def test_a_clip_of_short_remarks_has_an_empty_summary(model, runs):
    short, long = summarize(str(runs[model]), [clip(["Yes.", "Okay then."]), clip(babble(0)[0])], QUIET)
    assert (len(short), bool(long)) == (0, True)


def test_the_ranker_learns_what_length_hides(runs, release):
    f1 = [score(str(system), release).at[5].f1.value for system in (runs["ranker"], "longest")]
    assert f1 == [1, 0]


def test_the_rankers_chances_are_high_for_picks_and_for_chitchat(ranker, release):
    labelled = next(labelled_clips(release, "test"))
    work, talk = (
        ranker.opinion(labelled),
        ranker.opinion(next(selected_clips(release, "test", only_chitchat=True))),
    )
    assert [at for at, chance in work.chances.items() if chance > 0.5] == labelled.extract
    assert work.chitchat < 0.5 < talk.chitchat


def test_the_ranker_is_in_more_doubt_after_labels_that_follow_no_pattern(ranker, release, tiny, tmp_path):
    from models_bench.summarize.ranker.summarizer import load_ranker

    generator = Random(0)
    noise = [meeting(name, "train", relabel=lambda _: generator.sample(range(20), 5)) for name in "abcd"]
    train("ranker", write_release(tmp_path / "noise", noise), tmp_path / "run", settings=tiny["ranker"])
    unseen = next(labelled_clips(release, "test"))
    assert 0 < ranker.opinion(unseen).doubt < 0.5 < load_ranker(tmp_path / "run").opinion(unseen).doubt < 1


@pytest.mark.parametrize("texts", [["so we decided on the sky"], ["!!! ??? ... --- ,,, a b c d e"] * 2])
def test_the_ranker_gives_chances_to_odd_and_untimed_clips(ranker, texts):
    odd = clip(texts)
    odd.utterances = [replace(utterance, estimated=True) for utterance in odd.utterances]
    opinion = ranker.opinion(odd)
    assert all(0 < chance < 1 for chance in [*opinion.chances.values(), opinion.chitchat, opinion.doubt])
    assert len(opinion.chances) == len(texts)


def test_one_label_is_enough_for_the_ranker_and_none_is_refused(tiny, tmp_path):
    one = write_release(tmp_path / "one", [recording("a", "train", babble(1), {0: [label([2])]})])
    train("ranker", one, tmp_path / "run", settings=tiny["ranker"])
    assert sorted(*summarize(str(tmp_path / "run"), [clip(babble(2)[0])], QUIET)) == list(range(10, 22))
    none = write_release(tmp_path / "none", [recording("a", "train", babble(1))])
    with pytest.raises(Refused, match="no picked utterance"):
        train("ranker", none, tmp_path / "other", settings=tiny["ranker"])


def test_a_second_run_in_context_encodes_nothing(release, tiny, tmp_path, monkeypatch):
    settings = tiny["ranker"] | {"in_context": True, "networks": 0}
    train("ranker", release, tmp_path / "first", settings=settings)
    monkeypatch.delattr("models_bench.frozen_encoder.FrozenEncoder._layers")
    train("ranker", release, tmp_path / "second", settings=settings)
    assert read_curve(tmp_path / "first") == read_curve(tmp_path / "second")
    with pytest.raises(AttributeError, match="_layers"):
        score(str(tmp_path / "second"), release)


def test_the_quantized_transformer_overfits_through_its_codes(tiny, tmp_path):
    # Each utterance repeats one word, so writing it again needs the codes.
    texts = [[f"{word} " * 5 for word in ("sky", "brush", "cloud", "layer")] * 4]
    release = write_release(tmp_path / "release", [recording("a", "train", texts)])
    settings = tiny["quantized-transformer"] | {"label_smoothing": 0, "steps": 80}
    train("quantized-transformer", release, tmp_path / "run", settings=settings)
    last = read_curve(tmp_path / "run")[-1].measures
    assert last["commitment"] > 0
    # With no positions it cannot count to five, which costs 0.42. Guessing the first word would add 0.23.
    assert last["reconstruction"] < 0.5


def test_votes_go_to_the_utterances_nearest_the_most_popular_code():
    from models_bench.summarize.quantized.summarizer import votes

    distances = np.array([[[1.0, 9]], [[0, 9]], [[99, 0]]])
    assert votes(distances) == pytest.approx([1 / (1 + np.e), np.e / (1 + np.e), 0])


def test_a_repeat_goes_last():
    from models_bench.summarize.quantized.summarizer import repeats_last

    said = clip(["we paint a storm cloud", "they paint the storm clouds", "the brush is very soft"])
    assert repeats_last(said, [10, 11, 12]) == [10, 12, 11]


@pytest.mark.parametrize("model", MODELS[2:])
def test_a_writer_overfits_and_is_scored_by_rouge_alone(model, runs, release, tmp_path):
    scores = score(str(runs[model]), release)
    assert (scores.abstractive, scores.at, scores.rouge2.value) == (True, {}, 1)
    comparison = compare(str(runs[model]), "lead", release)
    assert [each.figure for each in comparison.differences] == ["ROUGE-1", "ROUGE-2", "ROUGE-L"]
    assert comparison.wins is None
    file = write_bundle(tmp_path / "talk.jsonl", [{"id": "t", "utterances": [{"text": babble(0)[0][0]}]}])
    assert [row.abstract[:20] for row in predict(str(runs[model]), file)] == ["We turn to the layer"]


@pytest.mark.parametrize("attention", ["eager", "sdpa"])
@pytest.mark.parametrize("model", MODELS[2:])
def test_beams_that_share_their_reading_score_as_those_of_generate(model, attention, tiny):
    import torch

    from models_bench.batched import padded
    from models_bench.pretrained import load_generator
    from models_bench.seq2seq.beams import shared_reading

    network = load_generator(tiny[model]["base_model"]).network
    network.set_attn_implementation(attention)
    sources = [[5, 60, 7, 80, 9, 1], [90, 1], [33, 44, 55, 1]]
    tokens = padded(sources, 0, network.device)
    asked = {"input_ids": tokens, "attention_mask": tokens != 0, "num_beams": 3, "max_new_tokens": 8}
    asked |= {"num_return_sequences": 3, "return_dict_in_generate": True, "output_scores": True}
    with torch.inference_mode(), shared_reading(network, sources, 3) as shared:
        ours = network.generate(**asked, **shared)
    plain = network.generate(**asked)
    assert shared
    assert ours.sequences.tolist() == plain.sequences.tolist()
    torch.testing.assert_close(ours.sequences_scores, plain.sequences_scores)


def test_a_writer_is_not_tuned_unless_asked(tiny, release, tmp_path):
    settings = {"base_model": tiny["t5-summarizer"]["base_model"], "least_tokens": 2, "output_tokens": 4}
    record = train("t5-summarizer", release, tmp_path, preset="paper", settings=settings)
    assert (record.steps, record.trained_on) == (0, [])
    assert score(str(tmp_path), release).abstractive
