"""The presets: one file each, in the form of probe.toml. The macros apply them, from a copy."""

from pathlib import Path

FOLDER = Path(__file__).parent
PRESETS = {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}
