"""What the checks of the chart and of the compose file share."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def unknown_settings(names):
    """Those of these variables that look like settings, and that the service would ignore."""
    known = re.findall(r'\{"([A-Z_]+)", &Settings::', (ROOT / "config/settings.cpp").read_text())
    return {name for name in names if name.startswith("WORLD_NPC_") and name.removeprefix("WORLD_NPC_") not in known}
