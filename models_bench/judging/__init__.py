"""Starts Best-Worst Scaling studies, and writes the summaries that they compare."""
