"""Ingest: transcripts with their labels, details and media. Each file is stored whole or not at all."""

from annotation.ingest.run import ingest
from annotation.ingest.sources import Source

__all__ = ["Source", "ingest"]
