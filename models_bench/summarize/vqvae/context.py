"""A loss that the paper lacks: what is said in one part of a clip should tell that clip from others.

Writing an utterance out again needs its fillers as much as its subject. Finding its clip needs the subject.
"""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from models_bench.summarize.vqvae.settings import Settings


def draw_sides(clips: Sequence[range], settings: Settings, generator: Random) -> list[Sequence[int]]:
    """Two sets of utterances from each of some clips, in turn. Empty where no clips can be told apart."""
    enough = [clip for clip in clips if len(clip) >= 2]
    sides: list[Sequence[int]] = []
    for clip in generator.sample(enough, min(settings.context_clips, len(enough))):
        drawn = generator.sample(clip, min(2 * settings.context_utterances, len(clip)))
        sides += [drawn[::2], drawn[1::2]]
    return sides if len(enough) >= 2 else []


def context_loss(vectors: Tensor, sides: Sequence[Sequence[int]], sharpness: float) -> Tensor:
    """The cross-entropy of picking each side's other half, by cosine. `vectors` is in the sides' order."""
    sums = torch.stack([side.sum(dim=0) for side in torch.split(vectors, list(map(len, sides)))])
    directions = functional.normalize(sums)
    likeness = sharpness * directions[::2] @ directions[1::2].T  # (clips, clips)
    own = torch.arange(len(likeness), device=vectors.device)
    return (functional.cross_entropy(likeness, own) + functional.cross_entropy(likeness.T, own)) / 2
