from queue import Empty

import pytest
from sqlalchemy import event

from earmark.celery import app


@pytest.fixture
def queues():
    """The same queue, as a sender and as a worker have it."""
    with (
        app.connection_for_write() as sender,
        app.connection_for_read() as worker,
        sender.SimpleQueue("errands", no_ack=True) as sending,
        worker.SimpleQueue("errands", no_ack=True) as taking,
    ):
        yield sending, taking


def test_a_queue_that_was_empty_is_left_alone_until_something_is_sent(queues):
    sending, taking = queues
    with pytest.raises(Empty):
        taking.get_nowait()
    begun = []
    event.listen(taking.channel.session, "after_begin", lambda *_: begun.append(True))
    with pytest.raises(Empty):
        taking.get_nowait()
    assert not begun

    for message in ("first", "second"):
        sending.put(message)
    assert [taking.get_nowait().payload for _ in range(2)] == ["first", "second"]
    assert begun
