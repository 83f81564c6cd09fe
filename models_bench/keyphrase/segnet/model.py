"""SEG-NET (Ahmad et al. 2021): select the salient sentences, extract present phrases, generate absent ones.

In shapes, B is the batch, S the source's length, T the output's, D the width and V the vocabulary.
"""

from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn import functional

from models_bench.batched import device_of, padded
from models_bench.keyphrase.neural.transformer import (
    CopyingOutput,
    Decoder,
    Embedding,
    Encoder,
    WordEmbedding,
    attend,
    surprise,
)
from models_bench.keyphrase.neural.vocabulary import (
    END,
    PADDING,
    SEPARATOR,
    START,
    UNKNOWN,
    Scored,
    Vocabulary,
)
from models_bench.keyphrase.segnet.examples import BEGINS, INSIDE, OUTSIDE, Example, Selection, Sentence
from models_bench.keyphrase.segnet.settings import Settings

SPELLING_BYTES = 16
LETTER_WIDTH = 16
MAXOUT_PIECES = 2
NO_TAG = -100


class Spelling(nn.Module):
    """A character CNN, which tells apart words outside the vocabulary. It reads any script's bytes."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.letters = nn.Embedding(256, LETTER_WIDTH, padding_idx=0)
        self.convolution = nn.Conv1d(LETTER_WIDTH, width, kernel_size=5, padding=2)

    def forward(self, rows: list[list[str]]) -> Tensor:
        distinct: dict[str, int] = {}
        places = [[distinct.setdefault(word, len(distinct)) for word in words] for words in rows]
        spelled = b"".join(word.encode()[:SPELLING_BYTES].ljust(SPELLING_BYTES, b"\0") for word in distinct)
        letters = torch.tensor(list(spelled), device=device_of(self)).view(-1, SPELLING_BYTES)
        vectors = self.convolution(self.letters(letters).mT).max(-1).values  # words×D
        return functional.embedding(padded(places, 0, letters.device), vectors.float())  # B×S×D


class Maxout(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(inputs)
        self.pieces = nn.Linear(inputs, outputs * MAXOUT_PIECES)

    def forward(self, features: Tensor) -> Tensor:
        # One sentence alone has no variance, so it is normalized as in prediction.
        self.norm.train(self.training and len(features) > 1)
        pieces: Tensor = self.pieces(self.norm(features.float()))
        return pieces.view(len(features), -1, MAXOUT_PIECES).amax(-1)


class Selector(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.vocabulary, self.settings, width = vocabulary, settings, settings.width
        self.embedding = WordEmbedding(len(vocabulary), settings.sentence_words, width)
        self.spelling = Spelling(width)
        self.encoder = Encoder(settings)
        self.classifier = nn.Sequential(Maxout(2 * width, width), Maxout(width, width), Maxout(width, 1))

    def forward(self, sentences: list[Sentence]) -> Tensor:
        """The logit of each sentence's being salient."""
        numbers = [[self.vocabulary.numbers.get(word, UNKNOWN) for word in words] for words in sentences]
        source = padded(numbers, PADDING, device_of(self))
        states = self.encoder(self.embedding(source) + self.spelling(sentences), source)[-1]  # B×S×D
        said = (source != PADDING)[..., None]
        pooled = (states.masked_fill(~said, -torch.inf).max(1).values, (states * said).sum(1) / said.sum(1))
        logits: Tensor = self.classifier(torch.cat(pooled, -1))
        return logits[:, 0].float()

    def loss(self, batch: list[Example]) -> Tensor:
        drawn = [
            (example.sentences[at], example.salient[at])
            for example in batch
            for at in torch.randperm(len(example.sentences))[: self.settings.selector_sentences].tolist()
        ]
        logits = self([sentence for sentence, _ in drawn])
        salient = logits.new_tensor([salient for _, salient in drawn])
        weight = logits.new_tensor(self.settings.salient_weight)
        return functional.binary_cross_entropy_with_logits(logits, salient, pos_weight=weight)


class ExtractorGenerator(nn.Module):
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.embedding = WordEmbedding(
            len(vocabulary), max(settings.input_words, settings.output_words), width
        )
        self.sentence_embedding = Embedding(settings.input_words, width, faint=True)
        self.spelling = Spelling(width)
        self.encoder = Encoder(settings)
        self.tagger = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 3))
        self.decoder = Decoder(settings, reach=settings.decoder_reach, coverage=True)
        self.copy_query = nn.Linear(width, width)
        self.output = CopyingOutput(len(vocabulary), width)

    def encode(self, selections: list[Selection]) -> tuple[Tensor, list[Tensor]]:
        """The words' numbers, B×S, and each layer's output, B×S×D."""
        source = padded([each.source.numbers for each in selections], PADDING, device_of(self))
        sentences = padded([each.sentence_numbers for each in selections], 0, source.device)
        spelling = self.spelling([each.source.words for each in selections])
        return source, self.encoder(
            self.embedding(source) + self.sentence_embedding(sentences) + spelling, source
        )

    def decode(self, before: Tensor, memories: list[Tensor], source: Tensor) -> tuple[Tensor, Tensor]:
        """Decoder layer l reads encoder layer l. Gives states, B×T×D, and the copying attention, B×T×S."""
        states = self.decoder(self.embedding(before)[:, None], memories, source)[0][:, 0]
        scores = self.copy_query(states) @ memories[-1].mT * self.settings.width**-0.5
        return states, attend(scores.float(), (source != PADDING)[:, None])

    def losses(self, batch: list[Example]) -> dict[str, Tensor]:
        source, memories = self.encode([example.selection for example in batch])
        tags = padded([example.tags for example in batch], NO_TAG, source.device)
        logits = self.tagger(memories[-1]).float()  # B×S×3
        weights = logits.new_tensor([1, self.settings.phrase_word_weight, self.settings.phrase_word_weight])
        tagging = functional.cross_entropy(logits.mT, tags, weights, ignore_index=NO_TAG)

        targets = padded([example.absent for example in batch], PADDING, source.device)
        states, attention = self.decode(
            functional.pad(targets[:, :-1], (1, 0), value=START), memories, source
        )
        row, _ = places = (targets != PADDING).nonzero(as_tuple=True)
        writing = surprise(
            self.output(states[places], attention[places], source[row]), targets[places]
        ).mean()
        return {"tagger": tagging / 2, "generator": writing / 2}

    def write(self, selections: list[Selection]) -> list[list[Scored]]:
        """Each passage's tagged phrases and generated ones."""
        source, memories = self.encode(selections)
        tagged = self.tagger(memories[-1]).softmax(-1).tolist()
        return [
            tagged_phrases(selection.source.numbers, chances) + generated
            for selection, chances, generated in zip(
                selections, tagged, self._generate(memories, source), strict=True
            )
        ]

    def _generate(self, memories: list[Tensor], source: Tensor) -> list[list[Scored]]:
        """Greedy, and no three words in a row come twice."""
        written: list[list[int]] = [[] for _ in source]
        chances: list[list[float]] = [[] for _ in source]
        rows = list(range(len(source)))
        for _ in range(self.settings.output_words):
            before = source.new_tensor([[START, *written[row]] for row in rows])
            states, attention = self.decode(before, [memory[rows] for memory in memories], source[rows])
            probabilities = self.output(states[:, -1], attention[:, -1], source[rows])  # rows×(V+S)
            for row, next_word in zip(rows, probabilities, strict=True):
                next_word[repeating_a_trigram(written[row])] = 0
                written[row].append(int(next_word.argmax()))
                chances[row].append(float(next_word.max()))
            if not (rows := [row for row in rows if written[row][-1] != END]):
                break
        return list(map(separated_phrases, written, chances))


class SegNet(nn.Module):
    """The two halves share no weight."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__()
        self.selector = Selector(vocabulary, settings)
        self.extractor_generator = ExtractorGenerator(vocabulary, settings)

    def losses(self, batch: list[Example]) -> dict[str, Tensor]:
        return {"selector": self.selector.loss(batch)} | self.extractor_generator.losses(batch)


def tagged_phrases(words: list[int], chances: list[list[float]]) -> list[Scored]:
    """A word is in a phrase if that is likelier than not. It goes on with the one before unless it begins."""
    spans: list[list[int]] = []
    for place in range(len(words)):
        if chances[place][OUTSIDE] < 0.5:
            if spans and spans[-1][-1] == place - 1 and chances[place][INSIDE] >= chances[place][BEGINS]:
                spans[-1].append(place)
            else:
                spans.append([place])
    return [(fmean(1 - chances[at][OUTSIDE] for at in span), [words[at] for at in span]) for span in spans]


def repeating_a_trigram(written: list[int]) -> list[int]:
    """The words that may not come next."""
    return [written[at + 2] for at in range(len(written) - 2) if written[at : at + 2] == written[-2:]]


def separated_phrases(written: list[int], chances: list[float]) -> list[Scored]:
    """Words after the last mark are an unfinished phrase, and are dropped."""
    phrases, first = [], 0
    for at, word in enumerate(written):
        if word in (SEPARATOR, END):
            if at > first:
                phrases.append((fmean(chances[first:at]), written[first:at]))
            first = at + 1
    return phrases
