"""What the command line hands to lit's workers."""

from dataclasses import dataclass
from pathlib import Path

from .cache import Cache
from .plugin import Plugin
from .toolchain import Toolchain


@dataclass(frozen=True)
class Settings:
    suite: Path
    tests: frozenset[str]
    out: Path
    toolchain: Toolchain
    cache: Cache
    plugin: Plugin
    cpu_seconds: int
    every_llc: bool
    exact_sizes: bool
    lazy_stock: bool
    stock_only: bool
