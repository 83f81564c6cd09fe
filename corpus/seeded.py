import hashlib


def shuffled(key: str, seed: int) -> bytes:
    """A sort key that shuffles. An item keeps its place whatever else is sorted with it, on any machine."""
    return hashlib.sha256(f"{seed}:{key}".encode()).digest()
