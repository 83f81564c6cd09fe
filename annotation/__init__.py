"""Queues, assignments, labels, agreement and releases."""
