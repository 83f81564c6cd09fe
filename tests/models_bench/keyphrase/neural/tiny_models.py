"""Models small enough to learn the test lessons in seconds, with no download."""

from tests.models_bench.releases import keyphrase_splits

MODELS = ("gpt2", "bart", "t5", "one2set", "segnet")
GENERATORS = MODELS[:3]
SHORT_RUN = {"batch_size": 4, "bfloat16": False, "learning_rate": 0.01, "dropout": 0}


def tiny_settings(model, folder):
    """The settings for a short run. A generator's base model is written into `folder`."""
    if model in GENERATORS:
        build_tiny_generator(model, folder)
        return SHORT_RUN | {
            "base_model": str(folder),
            "train_embeddings": True,
            "output_tokens": 12,
            "steps": 150,
        }
    sizes = {"layers": 1, "width": 32, "heads": 2, "feed_forward": 32, "steps": 80}
    return SHORT_RUN | sizes | ({"slots": 4, "slot_words": 3} if model == "one2set" else {})


def build_tiny_generator(model, folder):
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer
    from tokenizers.processors import TemplateProcessing

    texts = [
        f" {row.text} {'; '.join(phrase.text for phrase in row.keyphrases)}"
        for _, rows in keyphrase_splits()
        for row in rows
    ]
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(texts, 400, special_tokens=["<pad>", "</s>", "<s>"], show_progress=False)
    marks = {"gpt2": "$A", "bart": "<s> $A </s>", "t5": "$A </s>"}[model]
    pieces.post_processor = TemplateProcessing(marks, special_tokens=[("</s>", 1), ("<s>", 2)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=pieces._tokenizer, pad_token="<pad>", eos_token="</s>", bos_token="<s>"
    )
    tokenizer.save_pretrained(folder)

    ids = {"vocab_size": len(tokenizer), "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
    torch.manual_seed(0)
    if model == "gpt2":
        config = transformers.GPT2Config(n_embd=32, n_layer=1, n_head=2, n_positions=96, **ids)
        network = transformers.GPT2LMHeadModel(config)
    elif model == "bart":
        sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
        halves = {f"{half}_{name}": size for half in ("encoder", "decoder") for name, size in sizes.items()}
        config = transformers.BartConfig(
            d_model=32, max_position_embeddings=96, decoder_start_token_id=1, init_std=0.1, **halves, **ids
        )
        network = transformers.BartForConditionalGeneration(config)
    else:
        config = transformers.T5Config(
            d_model=32, d_kv=16, d_ff=32, num_layers=1, num_heads=2, decoder_start_token_id=0, **ids
        )
        network = transformers.T5ForConditionalGeneration(config)
    network.save_pretrained(folder)
