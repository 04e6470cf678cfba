import hashlib
import json

_encode = json.JSONEncoder(sort_keys=True, check_circular=False).encode  # `json.dumps` would make one for each call


def digest(*parts: object) -> str:
    """A short, stable key for values that JSON can hold."""
    return hashlib.sha256(_encode(parts).encode()).hexdigest()[:32]


def sha256(content: bytes | str) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
