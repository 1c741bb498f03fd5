"""A folder of records, addressed by content, that concurrent runs can share."""

import hashlib
import json
import os
import tempfile
import zlib
from pathlib import Path
from typing import Any


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Cache:
    """Maps JSON keys to JSON values. Each toolchain has records of its own."""

    def __init__(self, folder: Path, toolchain_identity: str) -> None:
        self._folder = folder / toolchain_identity[:16]

    def get(self, kind: str, key: object) -> Any:
        """Returns None where nothing is stored."""
        try:
            return json.loads(zlib.decompress(self._path(kind, key).read_bytes()))
        except (FileNotFoundError, zlib.error):
            # A power cut can leave a record empty; the next put replaces it.
            return None

    def put(self, kind: str, key: object, value: object) -> None:
        path = self._path(kind, key)
        path.parent.mkdir(parents=True, exist_ok=True)
        # The rename means that a reader sees a whole record or none, without a lock.
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            partial.write(zlib.compress(json.dumps(value).encode(), 3))
        os.chmod(partial.name, 0o644)
        os.replace(partial.name, path)

    def _path(self, kind: str, key: object) -> Path:
        name = digest(json.dumps(key, sort_keys=True).encode())
        return self._folder / kind / name[:2] / name[2:]
