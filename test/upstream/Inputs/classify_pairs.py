"""Says which of the pairs of instructions in a file are commutes."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from runner.commute import differs_only_by_commutes  # noqa: E402

for line in Path(sys.argv[1]).read_text().splitlines():
    label, _, pair = line.partition(": ")
    if label in ("COMMUTE", "OTHER"):
        left, right = pair.replace("\\n", "\n").split(" <=> ")
        same = differs_only_by_commutes(left, right, is_mir=" = " in left)
        print(f"{'commute' if same else 'other'} {pair}")
