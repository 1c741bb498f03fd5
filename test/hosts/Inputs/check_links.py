"""Checks that each link of the pages under a folder leads to a file under that folder."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1]).resolve()
links = [
    (page, target)
    for page in root.rglob("*.md")
    for target in re.findall(r"\]\((?![a-z]+:)([^)#\s]+)[^)\s]*\)", page.read_text())
]
assert links, f"no page under {root} has a link"
broken = [
    f"{page.relative_to(root)} links to {target}, which is not installed"
    for page, target in links
    if not ((path := (page.parent / target).resolve()).exists() and path.is_relative_to(root))
]
sys.exit("\n".join(broken) or 0)
