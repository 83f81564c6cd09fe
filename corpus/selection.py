"""Selection: which clips a set of filters leaves. It changes nothing."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, get_args

from django.db.models import Q
from msgspec import Meta, Struct, structs

from corpus.models import Clip, RecordingWords
from corpus.recordings import matchable
from corpus.text.language import language
from workspace.errors import Refused
from workspace.models import Project
from workspace.shapes import Count, Name
from workspace.wording import counted, listed

Place = Literal["title", "description", "transcript"]
PLACES: tuple[Place, ...] = get_args(Place)
SUGGESTED_KEYWORDS = 50
MS_AN_HOUR = 3_600_000


class Filters(Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    """Bounds include their ends. A filter given beside a preset replaces the preset's."""

    preset: Literal["streamhover"] | None = None
    keywords: Annotated[tuple[Name, ...], Meta(max_length=200)] = ()
    """A recording stays if it has any of these, as whole words in any letter case."""
    keywords_in: Annotated[tuple[Place, ...], Meta(min_length=1)] = ("title",)
    min_words: Count | None = None
    max_words: Count | None = None
    min_utterances: Count | None = None
    max_utterances: Count | None = None
    min_seconds: Count | None = None
    max_seconds: Count | None = None
    min_clips: Count | None = None
    """A recording stays if the other filters leave it this many clips."""


class ClipSize(NamedTuple):
    id: int
    recording_id: int
    number: int
    duration_ms: int
    word_count: int
    utterance_count: int


class FunnelStep(Struct):
    filter: str
    description: str
    clips: int
    recordings: int
    hours: float
    removed_clips: int
    removed_recordings: int


@dataclass
class Selection:
    filters: Filters
    """With any preset spelled out."""
    clips: list[ClipSize]
    funnel: list[FunnelStep]

    @property
    def recording_ids(self) -> list[int]:
        return list(dict.fromkeys(clip.recording_id for clip in self.clips))


class Keyword(Struct):
    word: str
    titles: int


Step = tuple[str, str, Callable[[list[ClipSize]], list[ClipSize]]]

# The noun of each pair of bounds, the clip's measure of it, and that measure's units in one of the noun.
MEASURES = (("word", "word_count", 1), ("utterance", "utterance_count", 1), ("second", "duration_ms", 1000))


def select(project: Project, filters: Filters) -> Selection:
    filters = spell_out(project, filters)
    rows = Clip.objects.filter(recording__project=project).order_by("recording_id", "number")
    clips = list(map(ClipSize._make, rows.values_list(*ClipSize._fields)))
    funnel = [_step("all", "Everything ingested", clips, None)]
    for name, description, keep in _steps(project, filters):
        clips = keep(clips)
        funnel.append(_step(name, description, clips, funnel[-1]))
    return Selection(filters, clips, funnel)


def require_clips(selection: Selection) -> None:
    if not selection.clips:
        emptied = next(step for step in selection.funnel if not step.clips)
        if emptied.filter == "all":
            raise Refused("The project has no recordings yet; ingest some first.")
        raise Refused(f"No clip is left after the filter “{emptied.description}”.", field=emptied.filter)


def spell_out(project: Project, filters: Filters) -> Filters:
    if filters.preset is None:
        return filters
    # Appendix A of StreamHover drops clips of under 333 words or of 38 utterances and fewer.
    recipe = {"min_words": 333, "min_utterances": 39, "min_clips": 5}
    return structs.replace(
        filters,
        preset=None,
        keywords=filters.keywords or tuple(keyword.word for keyword in suggest_keywords(project)),
        **{name: value for name, value in recipe.items() if getattr(filters, name) is None},
    )


def suggest_keywords(project: Project) -> list[Keyword]:
    """The words that are in the most titles, leaving out stop words, numbers and stray letters."""
    counts: Counter[str] = Counter()
    titles = RecordingWords.objects.filter(recording__project=project)
    for code, title in titles.values_list("recording__language", "title"):
        counts.update(
            word
            for word in set(title.split())
            if not (
                word.isdigit() or (word.isascii() and len(word) == 1) or language(code).is_stop_word(word)
            )
        )
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return [Keyword(*item) for item in ranked[:SUGGESTED_KEYWORDS]]


def _steps(project: Project, filters: Filters) -> Iterator[Step]:
    if filters.keywords:
        matching = _matching_recordings(project, filters)
        which = listed(filters.keywords, most=3).replace(" and ", " or ")
        where = " or ".join(filters.keywords_in)
        yield "keywords", f"{which} in the {where}", lambda clips: _of_recordings(clips, matching)
    for noun, measure, scale in MEASURES:
        least, most = getattr(filters, f"min_{noun}s"), getattr(filters, f"max_{noun}s")
        if least is not None and most is not None and least > most:
            raise Refused(f"The most {noun}s ({most}) is below the least ({least}).", field=f"max_{noun}s")
        if least is not None:
            yield f"min_{noun}s", f"At least {counted(least, noun)}", _within(measure, least=least * scale)
        if most is not None:
            yield f"max_{noun}s", f"At most {counted(most, noun)}", _within(measure, most=most * scale)
    if (enough := filters.min_clips) is not None:

        def in_long_recordings(clips: list[ClipSize]) -> list[ClipSize]:
            counts = Counter(clip.recording_id for clip in clips)
            return [clip for clip in clips if counts[clip.recording_id] >= enough]

        yield "min_clips", f"Recordings with at least {counted(enough, 'clip')} left", in_long_recordings


def _of_recordings(clips: list[ClipSize], recording_ids: set[int]) -> list[ClipSize]:
    return [clip for clip in clips if clip.recording_id in recording_ids]


def _within(measure: str, least: int = 0, most: int = 2**62) -> Callable[[list[ClipSize]], list[ClipSize]]:
    column = ClipSize._fields.index(measure)
    return lambda clips: [clip for clip in clips if least <= clip[column] <= most]


def _matching_recordings(project: Project, filters: Filters) -> set[int]:
    matching: set[int] = set()
    for code in set(project.recordings.values_list("language", flat=True).distinct()):
        needles = {keyword: matchable(keyword, code) for keyword in filters.keywords}
        for keyword, needle in needles.items():
            if needle.isspace():
                raise Refused(f"The keyword “{keyword}” has no letter or digit.", field="keywords")
        rows = RecordingWords.objects.filter(recording__project=project, recording__language=code)
        for place in set(filters.keywords_in):
            anywhere = Q.create([(f"{place}__contains", needle) for needle in needles.values()], Q.OR)
            matching.update(rows.filter(anywhere).values_list("pk", flat=True))
    return matching


def _step(name: str, description: str, clips: list[ClipSize], before: FunnelStep | None) -> FunnelStep:
    recordings = len({clip.recording_id for clip in clips})
    return FunnelStep(
        filter=name,
        description=description,
        clips=len(clips),
        recordings=recordings,
        hours=round(sum([clip.duration_ms for clip in clips]) / MS_AN_HOUR, 3),
        removed_clips=before.clips - len(clips) if before else 0,
        removed_recordings=before.recordings - recordings if before else 0,
    )
