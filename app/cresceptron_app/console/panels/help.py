"""Pages to read: the keys, the credits, and a list of problems."""

import html
from importlib.metadata import version

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from cresceptron_app.console.actions import Actions
from cresceptron_app.console.widgets import dialog_buttons
from cresceptron_resources import CREDITS

GESTURES = {
    "Draw a polygon": "Click around the object",
    "Close it": "Click the first vertex, double-click, or Enter",
    "Have one proposed": "Drag a box around the object, or click it with Click to outline on",
    "Correct a proposal": "Click outside it to add a part, or inside it to take one away",
    "Insert a vertex": "Drag an edge, or Alt+click it",
    "Remove a vertex": "Shift+click it, or Backspace",
    "Select several results": "Shift+click each, or Shift+drag a box",
    "Step through the results": "The arrow keys",
    "Judge, relabel or add an object": "Right-click it",
    "Move the attention window": "Drag its frame",
    "Size it": "Drag a corner, or Shift+wheel",
    "Zoom at the cursor": "Ctrl+wheel",
    "Pan": "Drag with the middle button",
    "Save any view as a picture": "Right-click it",
}

ABOUT = """# Cresceptron {version}

The growing network of Weng, Ahuja and Huang (1993), and the parametric eigenspace of Murase and Nayar
(1995). Released under the MIT license.

"""


def show_keys(parent: QWidget, actions: Actions) -> None:
    sections = {"Mouse": GESTURES}
    for title, commands in actions.menus.items():
        named = [actions[command.name] for command in commands if command and command.keys]
        named = [action for action in named if action.isVisible()]
        sections[title.replace("&", "")] = {
            action.text().replace("&", ""): action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            for action in named
        }
    rows = [
        f"<tr><td colspan=2><h3><br>{title}</h3></td></tr>"
        + "".join(f"<tr><td>{what}</td><td>{html.escape(how)}</td></tr>" for what, how in keys.items())
        for title, keys in sections.items()
    ]
    _page(parent, "Keys and gestures").setHtml(f"<table width=100% cellspacing=3>{''.join(rows)}</table>")


def show_about(parent: QWidget) -> None:
    text = ABOUT.format(version=version("cresceptron")) + CREDITS.read_text(encoding="utf-8")
    _page(parent, "About Cresceptron").setMarkdown(text)


def show_text(parent: QWidget, title: str, text: str) -> None:
    _page(parent, title).setPlainText(text)


def _page(parent: QWidget, title: str) -> QTextBrowser:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    page = QTextBrowser(openExternalLinks=True)
    page.document().setDocumentMargin(12)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(dialog_buttons(dialog))
    dialog.resize(620, 560)
    dialog.show()
    return page
