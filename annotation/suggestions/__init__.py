"""A model's answers, offered to annotators. `models_bench.suggestions` makes them."""
