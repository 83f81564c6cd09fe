from datetime import UTC, datetime

from corpus.transcript import (
    AbstractSentence,
    ChaptersAnnotation,
    ParagraphsAnnotation,
    Segment,
    SummaryAnnotation,
)

DATA = {
    "audio": "https://example.org/upload/1a2b3c4d-my%20talk.mp3?X-Amz-Signature=1",
    "video_id": 7,
    "utterances": [{"author": "Ana", "text": "so we", "start": at, "duration": 1} for at in range(4)],
}


def region(label, start, end=None, **value):
    value |= {"start": str(start), "end": str(end or start), "paragraphlabels": [label]}
    return {"id": f"{label}{start}", "type": "paragraphlabels", "value": value}


def typed(*text, id="overall"):
    return {"id": id, "type": "textarea", "value": {"text": text}}


def export(*annotations):
    return [{"id": 12, "data": DATA, "annotations": annotations}]


def test_summaries_keep_their_annotators_and_times(read):
    picks = [region("Summary", 0), region("Summary", 2, 3, endOffset=0), typed("Clouds.")]
    [transcript] = read(
        export(
            {"completed_by": 3, "result": picks, "created_at": "2025-01-02T03:04:05Z", "lead_time": 1.5},
            {
                "completed_by": {"email": "ben@example.org"},
                "result": [{"type": "choices", "value": {"choices": ["Chit-chat"]}}],
            },
            {"completed_by": 5, "result": picks, "was_cancelled": True},
        )
    )
    assert (transcript.id, transcript.group, transcript.media) == ("task-12", "7", "my talk.mp3")
    assert [(each.start_ms, each.end_ms) for each in transcript.utterances] == [
        (at, at + 1000) for at in range(0, 4000, 1000)
    ]
    assert transcript.annotations == (
        SummaryAnnotation(
            annotator="user-3",
            submitted_at=datetime(2025, 1, 2, 3, 4, 5, tzinfo=UTC),
            active_ms=1500,
            extract=(0, 2),
            abstract=(AbstractSentence("Clouds.", (0, 2)),),
        ),
        SummaryAnnotation(annotator="ben@example.org"),
    )


def test_boundaries_become_paragraphs_and_chapters(read):
    result = [
        region("Chapter start", 3),
        region("Paragraph start", 1),
        typed("sky", "blue", id="Paragraph start1"),
    ]
    assert read(export({"result": result}))[0].annotations == (
        ParagraphsAnnotation(segments=(Segment(0), Segment(1, ("sky", "blue")), Segment(3))),
        ChaptersAnnotation(segments=(Segment(0), Segment(3))),
    )


def test_work_that_would_be_misread_is_refused(refusal):
    assert (
        "“Angry” has no meaning here"
        in refusal(export({"result": [region("Angry", 0), region("Summary", 1)]}))[1]
    )
    assert refusal(export({"result": [region("Summary", 4)]})) == (
        1,
        "a label marks paragraphs 4 to 4, but the task has only 0 to 3",
    )
    assert "JSON-MIN" in refusal([DATA | {"id": 12, "annotation_id": 1}])[1]
