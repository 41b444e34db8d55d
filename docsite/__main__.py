"""List what the reference lacks: `python -m docsite [WORD]` keeps the lines that hold WORD."""

import sys
from pathlib import Path

import yaml

from docsite.gaps import gaps
from docsite.names import public_names

root = Path(__file__).parents[1]
settings = yaml.safe_load((root / "mkdocs.yml").read_text("utf-8"))["extra"]["reference"]
lines = [gap for gap in gaps(public_names(root, settings)) if "".join(sys.argv[1:]) in gap]
print("\n".join(lines) or "Everything is documented.")
sys.exit(bool(lines))
