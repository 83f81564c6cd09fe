"""Hierarchical summaries, which `models_bench` writes and this folder keeps as plain data."""
