from django.db import models
from django.utils import timezone

from corpus.transcript import SPLITS
from workspace.models import Project

SPLIT_CHOICES = [(split, split) for split in SPLITS]
HAS_MEDIA = ~models.Q(media_kind="")


class MediaKind(models.TextChoices):
    AUDIO = "audio"
    VIDEO = "video"
    YOUTUBE = "youtube"


class Recording(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="recordings")
    key = models.CharField(max_length=200)
    """Its id in bundles, releases and predictions."""
    title = models.TextField()
    description = models.TextField(blank=True)
    group = models.CharField(max_length=200, blank=True)
    declared_split = models.CharField(max_length=20, choices=SPLIT_CHOICES, blank=True)
    language = models.CharField(max_length=20)
    source_url = models.TextField(blank=True)
    licence = models.CharField(max_length=200, blank=True)
    duration_ms = models.BigIntegerField()
    utterance_count = models.PositiveIntegerField()
    estimated_count = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    """Changes with anything in the utterances."""
    fingerprint = models.CharField(max_length=64)
    """Changes only with the words, so it finds the same transcript under another id."""
    transcribed_by = models.CharField(max_length=200, blank=True)
    """The model that made its transcript, where one is known to have."""
    media_name = models.TextField(blank=True)
    """The name of the media file that it has or waits for, or the link that it plays from."""
    media = models.FileField(blank=True)
    """Its media file, where Earmark stores it."""
    media_path = models.TextField(blank=True)
    """Its media file, where that was registered in place. Earmark never changes or deletes it."""
    media_kind = models.CharField(max_length=20, choices=MediaKind, blank=True)
    """Empty while there is nothing to play."""
    source_file = models.TextField(blank=True)
    """The file that it was read from, by which files of one name in different folders are told apart."""
    had_suggestions = models.BooleanField(default=False)
    """An annotator was shown a model's suggestion for it, so it is in `train` under every split plan."""
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_recording_a_key")]

    @property
    def has_media(self) -> bool:
        return bool(self.media_kind)

    @property
    def has_media_file(self) -> bool:
        return bool(self.media or self.media_path)

    @property
    def media_url(self) -> str:
        return self.media_name if self.has_media and not self.has_media_file else ""


class Stream(models.Model):
    """A recording is live while it has this row. Its clips and counts are of the part that has closed."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="stream")
    closed_until_ms = models.BigIntegerField(default=0)
    """Where the open clip starts."""
    utterances = models.BinaryField(default=b"[]")
    """The open clip's."""


class RecordingWords(models.Model):
    """A recording's words in the form that keywords are matched against, each between spaces."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="words")
    title = models.TextField()
    description = models.TextField()
    transcript = models.TextField()


class RecognisedTranscript(models.Model):
    """What a model heard in a recording, beside the transcript that clips and labels are made on."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="recognised")
    recognised_by = models.CharField(max_length=200, blank=True)
    utterances = models.BinaryField()
    """As a clip's."""


class DescriptionMeasures(models.Model):
    """A `corpus.text.fragments.Measures`, worked out when selection first needs it."""

    recording = models.OneToOneField(Recording, models.CASCADE, primary_key=True, related_name="measures")
    digest = models.CharField(max_length=64)
    description = models.TextField()
    """With `digest`, what was measured. The row is stale once the recording's own differ."""
    transcript_tokens = models.PositiveIntegerField()
    description_tokens = models.PositiveIntegerField()
    length_ratio = models.FloatField()
    coverage = models.FloatField()
    density = models.FloatField()
    shared_bigrams = models.FloatField()


class Clip(models.Model):
    """The stored unit of a transcript. Utterances are always read a clip at a time, so they need no rows."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="clips", db_index=False)
    number = models.PositiveIntegerField()
    start_ms = models.BigIntegerField()
    duration_ms = models.PositiveIntegerField()
    """The clip length, or less at the recording's end."""
    last_end_ms = models.BigIntegerField()
    """Its last utterance may run on past its end."""
    word_count = models.PositiveIntegerField()
    utterance_count = models.PositiveIntegerField()
    speech_ms = models.BigIntegerField()
    utterances = models.BinaryField()
    """A JSON list of `corpus.transcript.Utterance`, which the API sends as it is."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recording", "number"], name="one_clip_a_number")]
        indexes = [
            # Lets selection count clips without reading their text.
            models.Index(
                fields=["recording", "number", "duration_ms", "word_count", "utterance_count"],
                name="clip_sizes",
            )
        ]

    @property
    def end_ms(self) -> int:
        return self.start_ms + self.duration_ms

    @property
    def playing_end_ms(self) -> int:
        return max(self.end_ms, self.last_end_ms)


class SplitPlan(models.Model):
    """The project's latest plan is its active one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="split_plans")
    rule = models.JSONField()
    """A `corpus.splitting.SplitRule`."""
    created_at = models.DateTimeField(default=timezone.now)


class Placement(models.Model):
    """A recording's split under a plan. It is written once and never changed."""

    plan = models.ForeignKey(SplitPlan, models.CASCADE, related_name="placements")
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="placements")
    split = models.CharField(max_length=20, choices=SPLIT_CHOICES)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["plan", "recording"], name="one_split_a_recording")]
