"""Loads the models that `hierarchy` is set to use, each once."""

from functools import cache

from corpus.text.language import language
from models_bench.frozen_encoder import FrozenEncoder, encoder_for
from models_bench.hierarchy.building import Builder
from models_bench.hierarchy.coreference import resolver_named
from models_bench.hierarchy.settings import ENGLISH_EMBEDDER, PRESETS, Settings
from models_bench.hierarchy.summarizer import Summarizer
from workspace.progress import Progress

ENGLISH_SUMMARIZERS = {preset.summarizer for preset in PRESETS.values()}


class Builders:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        resolver_named(settings.coreference)
        self.settings, self._progress = settings, progress
        self._summarizer, self._encoder = cache(Summarizer), cache(FrozenEncoder)
        self._made: dict[str, Builder] = {}

    def summarizer_for(self, code: str) -> str:
        """Empty where none is set that knows the language."""
        name = self.settings.summarizer
        return "" if code != "en" and name in ENGLISH_SUMMARIZERS else name

    def for_language(self, code: str) -> Builder:
        if code not in self._made:
            settings, name = self.settings, self.summarizer_for(code)
            if name != settings.summarizer:
                self._progress.log(
                    f"{settings.summarizer} knows only English, so items in {code} are the transcript's own "
                    "words; name a multilingual model as the setting summarizer."
                )
            self._progress.advance("Loading the models", 0, 1)
            encoder = self._encoder(settings.embedder or encoder_for([code], ENGLISH_EMBEDDER))
            summarizer = self._summarizer(settings) if name else None
            self._made[code] = Builder(settings, language(code), summarizer, encoder.embed)
        return self._made[code]
