"""Builds the self-contained application and its packages: `python -m installer.bundle`."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RESOURCES = ROOT / "resources"
