"""Corpora and exports that come with labels, whose utterances are never re-cut."""
