"""Recordings, clips, selection, splits and media."""
