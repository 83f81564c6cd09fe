"""Fine-tunes a pretrained language model to write one text from another, and has it write."""
