"""FluCovRank (Mehdad et al. 2013, as in Shang et al. 2018), with StreamHover's settings."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from corpus.text.language import language
from models_bench.summarize.clips import Abstractive, Clip
from models_bench.summarize.flucovrank.fusion import fuse
from models_bench.summarize.flucovrank.resources import Resources
from models_bench.summarize.flucovrank.selection import core_rank, select
from models_bench.summarize.flucovrank.words import Sentence, sentences_of
from workspace.progress import Progress

LSA_COMPONENTS = 25
COMMUNITIES = 35
WORD_CLUSTERS = 60


def abstract(clip: Clip, resources: Resources) -> str:
    if not (sentences := sentences_of(clip)):
        return ""
    word_of = {word.stem: word.text for sentence in sentences for word in sentence if word.stem}
    word_clusters = _clusters(resources.vectors(word_of.values()), WORD_CLUSTERS)
    vectorizer = TfidfVectorizer(analyzer=_stems)
    rows, stems = vectorizer.fit_transform(sentences).toarray(), vectorizer.get_feature_names_out()
    left, strengths, _ = np.linalg.svd(rows, full_matrices=False)
    community_of = _clusters(normalize((left * strengths)[:, :LSA_COMPONENTS]), COMMUNITIES)

    fused = []
    for community in dict.fromkeys(community_of):
        members = [at for at, own in enumerate(community_of) if own == community]
        tfidf = dict(zip(stems, rows[members].sum(axis=0), strict=True))
        fused.append(fuse([sentences[at] for at in members], tfidf, resources))
    ranks = core_rank([stem for sentence in sentences for stem in _stems(sentence)])
    chosen = select(fused, ranks, dict(zip(word_of, word_clusters, strict=True)))
    spoken = language(clip.language)
    return spoken.join(f"{spoken.join(word.text for word in sentence)}." for sentence in chosen)


def _stems(sentence: Sentence) -> list[str]:
    return [word.stem for word in sentence if word.stem]


def _clusters(vectors: Any, most: int) -> list[int]:
    with warnings.catch_warnings():
        # Equal vectors leave fewer clusters than were asked for, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return list(KMeans(min(most, len(vectors)), n_init=1, random_state=0).fit_predict(vectors).tolist())


@Abstractive
def flucovrank(clips: Sequence[Clip], progress: Progress) -> list[str]:
    if others := sorted({clip.language for clip in clips} - {"en"}):
        progress.log(f"flucovrank knows only English, and this text is in {', '.join(others)}.")
    resources, abstracts = Resources(), []
    for clip in clips:
        abstracts.append(abstract(clip, resources))
        progress.advance("Summarizing", len(abstracts), len(clips))
    return abstracts
