"""Files that ship with the program: the demo, the icon and their credits."""

from pathlib import Path

ICON = Path(__file__).parent / "icon.png"
CREDITS = Path(__file__).parent / "CREDITS.md"
DEMO = Path(__file__).parent / "demo"
