import hashlib


def shuffled(key: str, seed: int) -> bytes:
    """A sort key that shuffles. An item keeps its place whatever else is sorted with it, on any machine."""
    return hashlib.sha256(f"{seed}:{key}".encode()).digest()


def chance(key: str, seed: int) -> float:
    """From 0 up to 1, and always the same for that key and seed."""
    return int.from_bytes(shuffled(key, seed)[:6]) / 2**48
