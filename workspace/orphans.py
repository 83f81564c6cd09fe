import multiprocessing
import os
import signal
import threading


def exit_with_parent(signal_number: int = signal.SIGKILL) -> None:
    """An orphan would go on working beside whatever replaces it."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os.kill(os.getpid(), signal_number)

    threading.Thread(target=watch, daemon=True).start()
