"""LexRank (Erkan and Radev 2004): PageRank among utterances whose TF-IDF cosine passes a threshold."""

from models_bench.summarize.bags import page_rank, stem_counts, tfidf_cosines
from models_bench.summarize.clips import Clip

THRESHOLD = 0.1


def lexrank(clip: Clip) -> list[int]:
    return clip.best_first(page_rank((tfidf_cosines(stem_counts(clip)) > THRESHOLD).astype(float)))
