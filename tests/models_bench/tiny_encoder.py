"""A BERT small enough to train on in seconds, with no download."""

import string


def build_tiny_encoder(folder):
    """Writes the encoder into `folder`, and gives the settings for a short run on it."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, model_max_length=64).save_pretrained(folder)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=64,
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder)
    return {
        "encoder": str(folder),
        "topics_bias": 0,
        "filters": 8,
        "codes": 64,
        "decoder_layers": 1,
        "heads": 2,
        "feed_forward": 32,
        "batch_size": 8,
        "bfloat16": False,
        "learning_rate": 0.03,
        "warmup": 5,
        "steps": 20,
        "checkpoint_every": 5,
    }
