"""Queues in which people judge models' summaries, and their results."""
