import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.transcript import Utterance
from models_bench.batches import Batches
from models_bench.summarize.clips import Clip
from models_bench.summarize.vqvae.examples import training_text, tuning_clips
from models_bench.summarize.vqvae.selection import best_prominent, rank
from models_bench.summarize.vqvae.settings import Settings
from tests.models_bench.releases import three_splits, write_release
from tests.models_bench.tiny_encoder import build_tiny_encoder

torch = pytest.importorskip("torch", reason="the VQ-VAE needs the models extra")

from models_bench.pretrained import load_encoder  # noqa: E402
from models_bench.summarize.vqvae.model import Embedder, Generator, Quantizer  # noqa: E402
from models_bench.summarize.vqvae.training import Trainer  # noqa: E402

TEXTS = ["a b c d e", "paint the sky in blue today", "blend a cloud with white"]


@pytest.fixture
def encoder(tmp_path):
    return load_encoder(build_tiny_encoder(tmp_path)["encoder"])


def test_selection_counts_prominent_codes_after_the_top_two_and_ignores_length():
    utterances = [Utterance(at, 0, 0, "", words) for at, words in enumerate([50, 5, 5, 90])]
    clip = Clip(recording="talk", number=0, language="en", utterances=utterances)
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
    rebuilt, _, codes = quantizer(vectors)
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
    quantizer(vectors)
    quantizer(vectors)
    assert (0 in quantizer.codes(vectors)) == revived


@pytest.mark.parametrize("pooling", ["cls", "mean"])
def test_padding_changes_neither_a_vector_nor_the_loss(encoder, pooling):
    settings = Settings(pooling=pooling, heads=2, decoder_layers=1)
    embedder = Embedder(encoder, settings).eval()
    generator = Generator(embedder, torch.arange(len(encoder.tokenizer)), settings).eval()
    utterances = embedder.tokenize(TEXTS)
    vectors = embedder.embed_all(utterances)
    torch.testing.assert_close(vectors, torch.cat([embedder([tokens]) for tokens in utterances]))
    apart = sum(generator(vector[None], [tokens]) for vector, tokens in zip(vectors, utterances, strict=True))
    torch.testing.assert_close(generator(vectors, utterances), apart)


def test_the_paper_trains_the_encoder_on_a_slower_schedule(encoder):
    trainer = Trainer(encoder, TEXTS, Settings(heads=2, decoder_layers=1, accumulation=1), seed=0)
    rates = {}
    for step in (750, 3000):
        trainer.backward(step)
        rates[step] = [group["lr"] for group in trainer.optimizer.param_groups]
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
    release, settings = write_release(tmp_path, three_splits()), Settings(training_words=50, tuning_words=1)
    lengths = [len(text.split()) for text in training_text(release, settings, seed=0).utterances]
    assert sum(lengths[:-1]) < 50 <= sum(lengths)
    assert len(tuning_clips(release, settings, seed=0)[0]) == 1
