"""Stock llc, behind the cache."""

from dataclasses import asdict
from pathlib import Path

from .cache import Cache, digest
from .llc_call import LlcCall, Output


class Stock:
    def __init__(self, llc: Path, cache: Cache) -> None:
        self._llc = llc
        self._cache = cache

    def compile(self, call: LlcCall) -> Output:
        key = call.key()
        if record := self._cache.get("llc", key):
            return Output(**record)
        output = call.run(self._llc)
        if not output.interrupted:
            self._cache.put("llc", key, asdict(output))
        return output

    def test_seconds(self, test: Path) -> float | None:
        """The CPU time of the test's llc calls, if stock has been through it."""
        seconds: float | None = self._cache.get("seconds", digest(test.read_bytes()))
        return seconds

    def record_test_seconds(self, test: Path, seconds: float) -> None:
        self._cache.put("seconds", digest(test.read_bytes()), seconds)
