import re
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.transcript import Utterance
from models_bench.batches import Batches
from models_bench.registry import resolve_settings
from models_bench.run_folder import read_curve
from models_bench.score import score
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.codebook import Codebook, explore_clip
from models_bench.summarize.vqvae.examples import training_text, tuning_clips
from models_bench.summarize.vqvae.selection import best_prominent, prominent_choices, rank
from models_bench.summarize.vqvae.settings import PRESETS, Settings
from models_bench.train import train
from tests.models_bench.releases import babble, label, recording, three_splits, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused

torch = pytest.importorskip("torch", reason="the VQ-VAE needs the models extra")

from benchmarks import vqvae_plain, vqvae_quality, vqvae_speed  # noqa: E402
from models_bench.pretrained import load_encoder  # noqa: E402
from models_bench.summarize.vqvae.context import draw_sides  # noqa: E402
from models_bench.summarize.vqvae.embedder import Embedder  # noqa: E402
from models_bench.summarize.vqvae.quantizer import Quantizer  # noqa: E402
from models_bench.summarize.vqvae.trainer import Trainer  # noqa: E402

TEXTS = ["a b c d e", "paint the sky in blue today", "blend a cloud with white"]


@pytest.fixture
def tiny(tmp_path):
    return build_tiny_encoder(tmp_path / "encoder")


@pytest.fixture
def encoder(tiny):
    return load_encoder(tiny["encoder"])


@pytest.fixture
def release(tmp_path):
    return write_release(tmp_path / "release", three_splits())


def clip_of(word_counts, **fields):
    utterances = [Utterance(at, 0, 0, "", words) for at, words in enumerate(word_counts)]
    return Clip(recording="talk", number=0, language="en", utterances=utterances, **fields)


def test_selection_counts_prominent_codes_after_the_top_two_and_ignores_length():
    clip = clip_of([50, 5, 5, 90])
    counts = np.array([[9, 9, 0, 0, 0], [6, 6, 3, 0, 3], [7, 7, 2, 2, 0], [7, 7, 1, 3, 0]])
    assert rank(clip, counts, prominent=3) == [1, 2, 3, 0]
    assert rank(clip, counts, prominent=4) == [2, 3, 1, 0]


def test_a_tie_in_tuning_goes_to_the_p_nearest_the_papers():
    assert best_prominent({10: 0.3, 40: 0.3, 50: 0.2, 70: 0.3}) == 40


@given(st.integers(0, 1000))
def test_codes_found_in_three_dimensions_are_the_nearest(seed):
    torch.manual_seed(seed)
    quantizer = Quantizer(Settings(filters=20, codes=64)).double()
    vectors = torch.randn(3, 16, dtype=torch.double)
    quantizer.start_from(torch.randn(50, 16, dtype=torch.double))
    quantizer.codebook += 0.1 * torch.randn_like(quantizer.codebook)
    distances = (quantizer.features(vectors)[:, :, None] - quantizer.codebook).square().sum(dim=3)
    assert quantizer.codes(vectors).tolist() == distances.argmin(dim=2).tolist()


def test_gradients_pass_straight_through_and_codes_move_to_the_mean_of_their_features():
    torch.manual_seed(0)
    quantizer = Quantizer(Settings(filters=4, codes=4, decay=0.0))
    vectors = torch.randn(5, 16, requires_grad=True)
    codes = quantizer.codes(vectors)
    rebuilt, _ = quantizer(vectors, codes)
    features = quantizer.features(vectors)
    unquantized = quantizer.narrow(features.transpose(1, 2))
    torch.testing.assert_close(*(torch.autograd.grad(out.sum(), vectors) for out in (rebuilt, unquantized)))
    for code in codes.unique():
        torch.testing.assert_close(quantizer.codebook[code], features[codes == code].mean(dim=0))


@pytest.mark.parametrize(("restart_after", "revived"), [(None, False), (2, True)])
def test_a_dead_code_is_restarted_when_asked(restart_after, revived):
    torch.manual_seed(0)
    quantizer = Quantizer(Settings(filters=4, codes=4, restart_after=restart_after))
    quantizer.codebook[0] = quantizer.totals[0] = 1000
    vectors = torch.randn(5, 16)
    for _ in range(2):
        quantizer(vectors, quantizer.codes(vectors))
    assert (0 in quantizer.codes(vectors)) == revived


def test_codes_start_apart_though_most_of_a_vector_is_zero():
    torch.manual_seed(0)
    quantizer, vectors = Quantizer(Settings(filters=4, codes=8)), (torch.randn(50, 64) - 1.5).relu()
    quantizer.start_from(vectors)
    assert len(quantizer.codes(vectors).unique()) == 8


@pytest.mark.parametrize(
    ("pooling", "layers"), [("cls", 1), ("mean", 1), ("topics", 1), ("mean", 0), ("topics", 0)]
)
def test_a_vector_does_not_depend_on_the_other_utterances(encoder, pooling, layers):
    embedder = Embedder(encoder, Settings(pooling=pooling, encoder_layers=layers)).eval()
    utterances = embedder.tokenize([*TEXTS, "", *TEXTS * 20])
    apart = torch.cat([embedder([tokens]) for tokens in utterances[:4]])
    torch.testing.assert_close(embedder(utterances)[[0, 1, 2, 3, -3]], apart[[0, 1, 2, 3, 0]])


@pytest.mark.parametrize("pooling", ["cls", "mean", "topics"])
@pytest.mark.parametrize("is_bert", [True, False])
def test_vectors_are_those_of_transformers_own_padded_pass(encoder, pooling, is_bert, monkeypatch):
    monkeypatch.setattr("models_bench.summarize.vqvae.embedder.UNPADDED_TOKENS", 40)
    monkeypatch.setattr("models_bench.summarize.vqvae.embedder.is_bert", lambda _: is_bert)
    embedder = Embedder(encoder, Settings(pooling=pooling)).eval()
    utterances = embedder.tokenize([*TEXTS, "", *TEXTS * 3])
    torch.testing.assert_close(embedder(utterances), embedder.one_pass(utterances))


def test_saying_the_same_at_greater_length_leaves_the_defaults_vector_as_it_was(encoder):
    embedder = Embedder(encoder, PRESETS["default"])
    once, again, other = embedder(embedder.tokenize(["blue sky", "sky sky blue blue sky blue", "blue dawn"]))
    assert once.tolist() == again.tolist() != other.tolist()


def test_training_follows_the_loss_curve_of_the_plain_form(tiny, tmp_path):
    from transformers import BertConfig

    still = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
    BertConfig.from_pretrained(tiny["encoder"], **still).save_pretrained(tiny["encoder"])
    changes = {"dropout": 0, "accumulation": 3, "decoder_layers": 2, "encoder_warmup": 5}
    settings = resolve_settings("vqvae", "paper", tiny | changes)
    curves = [
        vqvae_speed.train_for(vqvae_speed.start(kind, babble(0), settings, 0), 10)[0]
        for kind in (Trainer, vqvae_plain.PlainTrainer)
    ]
    assert curves[0] == pytest.approx(curves[1], rel=1e-3)
    assert curves[0][-1] < 0.9 * curves[0][0]


def test_the_benchmarks_run(tiny, release, capsys):
    changes = [f"--set={name}={value}" for name, value in tiny.items()]
    vqvae_speed.main([str(release), "--steps=1", *changes, "--set=accumulation=1"])
    vqvae_quality.main([str(release), "--seeds=1", *changes, "--set=steps=2"])
    assert re.search(r"^extraction  .* 100%$", capsys.readouterr().out, re.MULTILINE)


def test_the_length_control_gives_a_pick_the_chance_of_its_likes():
    clip = clip_of([5, 6, 7, 30, 40], extract=[0, 4])
    assert vqvae_quality.like_length_f1(clip, [0, 4]) == pytest.approx(2 * (1 / 3 + 1) / 4)


@given(st.lists(st.integers(1, 12), max_size=40), st.integers(0, 99))
def test_the_sides_of_a_clip_are_of_that_clip_and_share_nothing(sizes, seed):
    clips = [range(100 * number, 100 * number + size) for number, size in enumerate(sizes)]
    sides, usable = draw_sides(clips, Settings(), Random(seed)), sum(size > 1 for size in sizes)
    assert len(sides) == (2 * min(usable, 32) if usable > 1 else 0)
    drawn = [at for side in sides for at in side]
    assert len(set(drawn)) == len(drawn)
    for one, other in zip(sides[::2], sides[1::2], strict=True):
        assert 1 <= len(other) <= len(one) <= 4
        assert len({at // 100 for at in [*one, *other]}) == 1


def test_without_labels_it_learns_to_pick_a_clips_subject_over_longer_filler(tiny, tmp_path):
    """Each clip has three letters as its subject, and the other letters are said everywhere."""
    generator = Random(0)

    def talk(name, split):
        clips = []
        for subject in ("abc", "def", "ghi", "jkl"):
            fillers = [" ".join(generator.sample("mnopqrstuvwxyz0123456789", 9)) for _ in range(7)]
            clips.append(fillers + [" ".join(generator.sample(subject * 2, 5)) for _ in range(5)])
        return recording(
            name, split, clips, {n: [label(list(range(12 * n + 7, 12 * n + 12)))] for n in range(4)}
        )

    release = write_release(tmp_path / "release", [talk("one", "train"), talk("two", "validation")])
    settings = tiny | {"codes": 8, "topics_learning_rate": 0.3, "context_sharpness": 2}
    f1 = {
        steps: train("vqvae", release, tmp_path / str(steps), settings=settings | {"steps": steps}).findings[
            "tuning_f1"
        ]
        for steps in (0, 80)
    }
    assert f1[0] < 0.3 < 0.8 < f1[80]


def test_a_frozen_encoders_vectors_are_kept_between_runs_until_it_changes(
    tiny, release, tmp_path, monkeypatch
):
    monkeypatch.setenv("EARMARK_HOME", str(tmp_path / "home"))
    settings = tiny | {"pooling": "mean", "encoder_layers": 1, "steps": 3}
    encoded, forward = [], Embedder.forward
    monkeypatch.setattr(
        Embedder, "forward", lambda self, batch: encoded.extend(batch) or forward(self, batch)
    )

    def encodes(name, **changes):
        encoded.clear()
        train("vqvae", release, tmp_path / name, settings=settings | changes)
        return len(encoded)

    assert [encodes("first"), encodes("again"), encodes("fewer", codes=8)] == [48, 0, 0]
    assert read_curve(tmp_path / "again") == read_curve(tmp_path / "first")
    assert encodes("pooled", pooling="cls") == 48
    changed = load_encoder(tiny["encoder"]).network
    changed.get_input_embeddings().weight.data += torch.randn(32)
    changed.save_pretrained(tiny["encoder"])
    assert encodes("changed") == 48
    assert not any(b"paint" in path.read_bytes() for path in (tmp_path / "home").rglob("*.npy"))


def test_another_release_adds_its_text_but_nothing_that_is_held_out(tiny, release, tmp_path):
    extra = [recording("more", "train", babble(7)), recording("final again", "train", babble(3))]
    settings = tiny | {"unlabelled": str(write_release(tmp_path / "extra", extra)), "steps": 2}
    record = train("vqvae", release, tmp_path / "run", settings=settings)
    assert [seen.id for seen in record.trained_on] == ["unlabelled", "more"]
    assert (record.findings["training_utterances"], record.findings["unlabelled"]["utterances"]) == (48, 24)
    later = write_release(tmp_path / "later", [recording("new", "test", babble(7), {0: [label([1])]})])
    with pytest.raises(Refused, match="was trained on the transcript of new"):
        score(str(tmp_path / "run"), later)
    with pytest.raises(Refused, match="no text to add"):
        train("vqvae", release, tmp_path / "itself", settings=tiny | {"unlabelled": str(release)})


def test_a_collapsed_codebook_is_noted(tiny, release, tmp_path):
    changes = {"codebook_start": "normal", "restart_after": None, "filters": 100, "codes": 1024, "steps": 1}
    [note] = train("vqvae", release, tmp_path / "run", settings=tiny | changes).notes
    assert note.startswith("The codebook has collapsed")


@pytest.mark.parametrize(
    ("usage", "perplexity", "collapsed"),
    [
        ([5, 5, 5, 5], 4, False),
        ([5, 5, 0, 0], 2, True),
        ([1] * 4 + [0] * 36, 4, False),
        ([1] * 4 + [0] * 37, 4, True),
    ],
)
def test_collapse_is_under_a_tenth_of_the_codes_or_none_to_count(usage, perplexity, collapsed):
    codebook = Codebook(usage, 50, [])
    assert (codebook.perplexity, bool(codebook.collapse_warning)) == (pytest.approx(perplexity), collapsed)


def test_a_code_is_represented_by_the_utterances_that_take_it_most():
    counts = np.array([[1, 9, 0, 0, 0], [5, 2, 0, 3, 0], [3, 6, 0, 1, 0]])
    explored = explore_clip(clip_of([5, 2, 5, 5]), "", counts, prominent=4)
    assert [
        (code.code, code.counted, [(each.utterance, each.positions) for each in code.representatives])
        for code in explored.codes
    ] == [
        (1, False, [(0, 9), (3, 6), (2, 2)]),
        (0, False, [(2, 5), (3, 3), (0, 1)]),
        (3, True, [(2, 3), (3, 1)]),
    ]
    assert explored.scores == {0: 0, 2: 3, 3: 1}


def test_p_is_never_above_k():
    assert (prominent_choices(8), prominent_choices(32), prominent_choices(32, [50, 4])) == (
        [8],
        [10, 20, 30, 32],
        [4, 32],
    )


def test_word_vectors_have_no_cls_token_to_pool():
    with pytest.raises(Refused, match="pooling=cls needs encoder_layers"):
        resolve_settings("vqvae", "default", {"pooling": "cls"})


def test_the_paper_trains_the_encoder_on_a_slower_schedule(encoder):
    trainer = Trainer(encoder, [TEXTS], Settings(heads=2, decoder_layers=1, accumulation=1), seed=0)
    rates = {}
    for step in (750, 3000):
        trainer.backward(step)
        by_part = {group["name"]: group["lr"] for group in trainer.optimizer.param_groups}
        assert by_part["generator"] == by_part["quantizer"]
        rates[step] = [by_part["generator"], by_part["encoder"]]
    assert rates[750] == pytest.approx([4e-2 / 1500**0.5 / 2, 7e-4 / 3000**0.5 / 4])
    assert rates[3000] == pytest.approx([4e-2 / 3000**0.5, 7e-4 / 3000**0.5])
    assert encoder.network.get_input_embeddings().weight.grad.any()


@given(st.lists(st.integers(3, 40), min_size=1, max_size=90), st.integers(1, 5), st.booleans())
def test_each_epoch_has_every_utterance_once(lengths, batch_size, length_buckets):
    settings = Settings(epochs=2, batch_size=batch_size, accumulation=1, length_buckets=length_buckets)
    batches = Batches(lengths, settings, seed=0)
    taken = [at for step in range(1, batches.steps + 1) for batch in batches.of_step(step) for at in batch]
    assert sorted(taken[: len(lengths)]) == sorted(taken[len(lengths) :]) == list(range(len(lengths)))


def test_word_budgets_bound_the_work(tmp_path):
    release = write_release(tmp_path, [recording("long", "train", babble(0, clips=9)), *three_splits()[1:]])
    settings = Settings(training_words=250, tuning_words=1)
    words = [len(" ".join(clip).split()) for clip in training_text(release, settings, seed=0).texts]
    assert sum(words[:-1]) < 250 <= sum(words)
    assert len(tuning_clips(release, settings, seed=0)[0]) == 1
