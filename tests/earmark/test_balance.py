"""The web processes share out connections."""

from types import SimpleNamespace

from earmark import balance


def test_a_process_that_replaces_another_takes_over_its_count(monkeypatch):
    monkeypatch.setattr(balance, "web_processes", lambda: 3)
    arbiter = SimpleNamespace(WORKERS={})

    def start(pid):
        new = SimpleNamespace()
        balance.EvenWorker.seat(arbiter, new)
        arbiter.WORKERS[pid] = new
        return new.place

    assert [start(pid) for pid in (11, 12, 13)] == [0, 1, 2]
    del arbiter.WORKERS[12]
    assert start(14) == 1
