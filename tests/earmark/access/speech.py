from django.core.files.uploadedfile import SimpleUploadedFile

from corpus.models import Recording
from corpus.recordings import recognised_row, utterances_of
from tests.cast import silence
from tests.earmark.access import LEAD, READ, RESEARCH

API = {
    "POST uploads/{transcribed}/transcribe/": LEAD,
    "POST projects/{slug}/recognise/": RESEARCH,
    "GET recordings/{recording}/recognised/": READ,
    "GET releases/{release}/cascade/": RESEARCH,
    "POST releases/{release}/cascade/": RESEARCH,
}

PAGES = {
    "projects/{slug}/releases/{release}/cascade/": RESEARCH,
    "projects/{slug}/recordings/{recording}/recognised/": READ,
}


def ids(team, known):
    recording = Recording.objects.get(pk=known["recording"])
    recognised_row(recording, "a recogniser", utterances_of(recording)[1:]).save()
    files = {"files": [SimpleUploadedFile("unheard.wav", silence(1))]}
    return {
        "transcribed": team.lead.call("post", "projects/streams/uploads/", files, format="multipart")["id"]
    }
