"""A trained keyphraser: how it gives phrases, and how it is kept in a run folder."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from scipy import sparse

from models_bench.frozen_encoder import FrozenEncoder
from models_bench.keyphrase.keyphraser.candidates import Candidates, find_candidates
from models_bench.keyphrase.keyphraser.examples import Encoding, by_recording
from models_bench.keyphrase.keyphraser.memory import Known, Memory
from models_bench.keyphrase.keyphraser.network import Committee
from models_bench.keyphrase.keyphraser.picking import Picking, spelling
from models_bench.keyphrase.keyphraser.ranking import Ranker, Shortlist, shortlist
from models_bench.keyphrase.keyphraser.reading import read
from models_bench.keyphrase.keyphraser.settings import Settings
from models_bench.keyphrase.passages import Extractor, Passage
from models_bench.keyphrase.word_table import Tally
from models_bench.model_files import load_parts, save_parts
from models_bench.pretrained import language_warning
from models_bench.run_folder import WEIGHTS, read_run
from models_bench.training_loop import load_weights, save_tensors, weights_of
from models_bench.trees import Trees
from workspace.progress import Progress

DENSE = ("known_meanings", "meanings", "inverse")
SPARSE = ("choices", "terms")
SPARSE_PARTS = ("data", "indices", "indptr")


class _Written(Struct):
    sizes: list[int]
    tallies: list[str]
    known: list[Known]
    picking: Picking
    trees: tuple[str, str]


class Keyphraser(Struct):
    encoding: Encoding
    memory: Memory
    committee: Committee
    ranker: Ranker
    picking: Picking

    def __call__(self, passages: Sequence[Passage], progress: Progress) -> list[list[str]]:
        if warning := language_warning(self.encoding.encoder.name, {each.language for each in passages}):
            progress.log(warning)
        phrases: dict[int, list[str]] = {}
        for held in by_recording(passages):
            examples = self.encoding.examples([read(passages[at]) for at in held], range(len(held)))
            for at, example in zip(held, examples, strict=True):
                candidates = find_candidates(example, self.memory)
                listed = self.shortlist(candidates)
                rows = self.picking.pick(listed, self.ranker.log_odds(listed))
                phrases[at] = [spelling(candidates, row) for row in rows] if len(example.reading.keys) else []
                progress.advance("Finding keyphrases", len(phrases), len(passages))
        return [phrases[at] for at in range(len(passages))]

    def shortlist(self, candidates: Candidates) -> Shortlist:
        return shortlist(candidates, self.committee.score(candidates))

    def save(self, folder: Path) -> None:
        memory = self.memory
        arrays = {name: getattr(memory, name) for name in DENSE}
        arrays |= {
            f"{name}/{part}": getattr(getattr(memory, name), part) for name in SPARSE for part in SPARSE_PARTS
        }
        for name, tally in memory.tallies.items():
            arrays |= {f"{name}/keys": tally.keys, f"{name}/counts": tally.counts}
        trees = self.ranker.guided.text, self.ranker.unguided.text
        written = _Written(self.committee.sizes, list(memory.tallies), memory.known, self.picking, trees)
        save_parts(folder, written, arrays)
        save_tensors(folder, WEIGHTS, weights_of(self.committee))


def load(folder: Path) -> Extractor:
    run = read_run(folder)
    settings = msgspec.convert(run.settings, Settings)
    written, arrays = load_parts(folder, _Written)
    tallies = {name: Tally(arrays[f"{name}/keys"], arrays[f"{name}/counts"]) for name in written.tallies}
    passages = len(arrays["inverse"])
    parts = {name: arrays[name] for name in DENSE}
    for name in SPARSE:
        data, indices, starts = (arrays[f"{name}/{part}"] for part in SPARSE_PARTS)
        parts[name] = sparse.csr_array((data, indices, starts), shape=(len(starts) - 1, passages))
    committee = Committee(written.sizes, settings).eval()
    load_weights(committee, folder)
    encoder = FrozenEncoder(str(run.base_model), run.base_model_revision)
    encoding = Encoding(encoder, tallies["word"], passages, settings.excerpt_words)
    memory = Memory(tallies=tallies, known=written.known, **parts)
    return Keyphraser(encoding, memory, committee, Ranker(*map(Trees, written.trees)), written.picking)
