import pytest
from msgspec.structs import replace

from models_bench.keyphrase.generator.settings import PRESETS
from models_bench.train import train
from tests.models_bench.keyphrase.neural.tiny_models import GENERATORS
from tests.models_bench.tiny_encoder import build_tiny_encoder
from workspace.errors import Refused

torch = pytest.importorskip("torch", reason="the generators need the models extra")

from benchmarks import keyphrase_speed  # noqa: E402
from models_bench.keyphrase.generator.phrases import CUE, joined, phrases_of  # noqa: E402
from models_bench.keyphrase.passages import labelled_passages  # noqa: E402
from models_bench.pretrained import language_warning, load_generator  # noqa: E402
from models_bench.seq2seq.model import NO_TARGET, Seq2Seq  # noqa: E402
from models_bench.seq2seq.prompts import Prompts  # noqa: E402
from models_bench.training_loop import load_weights  # noqa: E402

SETTINGS = replace(PRESETS["t5"]["default"], output_tokens=12)
TEXTS = ["Now we turn to the soft brush.", "storm cloud", "So that is it. " * 4 + "the colour wheel", "mask"]
PHRASES = [["soft brush", "painting tools"], ["weather"], ["colour wheel", "theory", "it"], ["editing"]]


@pytest.mark.parametrize("model", GENERATORS)
def test_the_loss_of_a_padded_batch_is_transformers_own(model, tiny):
    generator = Seq2Seq(load_generator(tiny[model]["base_model"]), SETTINGS, CUE).eval()
    sources = [tokens.ids for tokens in generator.prompts.sources(TEXTS)]
    targets = [tokens.ids for tokens in generator.prompts.targets(list(map(joined, PHRASES)))]
    plain, total = load_generator(tiny[model]["base_model"]).network, 0
    for source, target in zip(sources, targets, strict=True):
        ids, labels = (
            (source + target, [NO_TARGET] * len(source) + target) if model == "gpt2" else (source, target)
        )
        total += plain(torch.tensor([ids]), labels=torch.tensor([labels])).loss.item() * len(target)
    loss = generator.losses(list(zip(sources, targets, strict=True)))["tokens"].item()
    assert loss == pytest.approx(total / sum(map(len, targets)), rel=1e-5)


@pytest.mark.parametrize("model", GENERATORS)
def test_rows_that_end_early_leave_the_others_as_generate_writes_them(model, lessons, tiny, tmp_path):
    train(model, lessons, tmp_path, settings=tiny[model])
    pretrained = load_generator(tiny[model]["base_model"])
    generator = Seq2Seq(pretrained, SETTINGS, CUE).eval()
    load_weights(generator, tmp_path)
    texts = TEXTS + [passage.text for passage in labelled_passages(lessons, "paragraphs", "test")]
    sources = [tokens.ids for tokens in generator.prompts.sources(texts)]

    def generated(source):
        written = pretrained.network.generate(
            torch.tensor([source]), max_new_tokens=12, forced_eos_token_id=None
        )
        return written[0, len(source) if model == "gpt2" else 1 :].tolist()

    written = generator.write(sources)
    assert len(set(map(len, written))) > 1
    assert written == list(map(generated, sources))


def test_text_stays_text_and_an_unfinished_phrase_is_dropped(tiny):
    prompts = Prompts(load_generator(tiny["bart"]["base_model"]), replace(SETTINGS, output_tokens=40))
    [source], [target] = (
        prompts.sources(["a </s> b"]),
        prompts.targets([joined(["a; b", "</s>", "soft brush"])]),
    )
    assert (source.ids.count(prompts.end), target.ids.count(prompts.end)) == (1, 1)
    assert phrases_of(target.ids, prompts) == ["a, b", "</s>", "soft brush"]
    assert phrases_of(target.ids[:-1], prompts) == ["a, b", "</s>"]


@pytest.mark.parametrize(("model", "room"), [("gpt2", 96 - 12), ("bart", 96), ("t5", 256)])
def test_an_input_is_cut_to_the_room_that_the_base_model_has(model, room, tiny):
    [source] = Prompts(load_generator(tiny[model]["base_model"]), SETTINGS).sources(["the " * 999])
    assert (len(source.ids), source.cut) == (room, True)


def test_a_base_model_that_cannot_serve_is_refused(lessons, tiny, tmp_path):
    encoder = build_tiny_encoder(tmp_path / "encoder")["encoder"]
    for changes, refusal in (
        ({"base_model": encoder}, "cannot write text"),
        ({"base_model": str(tmp_path)}, "could not be loaded"),
        ({"output_tokens": 96}, "no room"),
    ):
        with pytest.raises(Refused, match=refusal):
            train("gpt2", lessons, tmp_path / "run", settings=tiny["gpt2"] | changes)


def test_an_english_generator_says_so():
    assert language_warning("google-t5/t5-small", {"en"}) is None
    assert language_warning("google/mt5-small", {"ja"}) is None
    assert language_warning("distilbert/distilgpt2", {"en", "ja"}) == (
        "distilbert/distilgpt2 knows only English, and this text is in ja; "
        "train with a multilingual model as the setting base_model."
    )


@pytest.mark.parametrize("model", GENERATORS)
def test_the_speed_benchmark_measures_both_sides(model, lessons, tiny, capsys, monkeypatch):
    monkeypatch.setitem(PRESETS[model], "default", replace(PRESETS[model]["default"], **tiny[model]))
    keyphrase_speed.main([model, str(lessons), "--steps", "150"])
    assert capsys.readouterr().out.splitlines()[-1].split()[:4] == ["F1@M", "100.0", "100.0", "0.0"]
