"""Keeps what may be a secret out of a compiler's identity, which reports publish."""

import re

WITHHELD = "(set, but withheld)"

_SECRET_WORD = re.compile(
    r"token|secret|passw|passphrase|credential|auth|api.?key|_key(?![a-z])|host|url", re.IGNORECASE
)
#: Flags, numbers, names and paths, and so no address.
_PLAIN = re.compile(r"[\w\s,=+./-]*")
#: A long run of letters and digits is a key or a hash.
_OPAQUE = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z0-9]{16}|[A-Za-z]{28}")


def publishable(name: str, value: str) -> str:
    is_safe = _PLAIN.fullmatch(value) and not _OPAQUE.search(value)
    return value if is_safe and not _SECRET_WORD.search(f"{name} {value}") else WITHHELD
