"""Results kept on disk, so that a run can be stopped and resumed, or repeated after a new test."""

import hashlib
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


def digest(paths: Iterable[Path]) -> str:
    contents = [(str(path), path.read_bytes()) for path in sorted(paths) if path.is_file()]
    return hashlib.sha256(pickle.dumps(contents)).hexdigest()


@dataclass
class Memo:
    folder: Path

    def recall(self, key: str, compute: Callable[[], Result]) -> Result:
        path = self.folder / hashlib.sha256(key.encode()).hexdigest()
        if not path.exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".part").write_bytes(pickle.dumps(compute()))
            path.with_suffix(".part").rename(path)
        result: Result = pickle.loads(path.read_bytes())
        return result
