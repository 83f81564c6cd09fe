"""Releases: immutable folders of labelled splits."""
