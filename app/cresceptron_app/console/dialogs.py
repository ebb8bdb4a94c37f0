"""The questions that stop the user: which file, and which of a few choices."""

from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from cresceptron_app.console import theme


def _last_folder() -> Path:
    return Path(str(QSettings().value("folder", "")))


def _remember(name: str) -> Path | None:
    if not name:
        return None
    QSettings().setValue("folder", str(Path(name).parent))
    return Path(name)


def open_files(parent: QWidget, title: str, filter: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), filter)
    return [path for name in names if (path := _remember(name))]


def open_folder(parent: QWidget, title: str) -> Path | None:
    return _remember(QFileDialog.getExistingDirectory(parent, title, str(_last_folder())))


def save_file(parent: QWidget, title: str, name: str, filter: str) -> Path | None:
    """Ask where to write. A name typed with no extension gets that of `name`."""
    dialog = QFileDialog(parent, title, str(_last_folder() / name), filter)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remember(chosen)


def ask_text(parent: QWidget, question: str, text: str = "") -> str | None:
    answer, given = QInputDialog.getText(parent, "Cresceptron", question, text=text)
    return answer if given else None


def ask_number(parent: QWidget, question: str, usual: int, least: int, most: int) -> int | None:
    answer, given = QInputDialog.getInt(parent, "Cresceptron", question, usual, least, most, 100)
    return answer if given else None


def choose_color(parent: QWidget, title: str, color: QColor) -> str | None:
    chosen = QColorDialog.getColor(color, parent, title)
    return chosen.name() if chosen.isValid() else None


def ask(parent: QWidget, text: str, *choices: str) -> str | None:
    """The choice that was pressed, or None for Cancel. The first is the default."""
    box = QMessageBox(parent)
    box.setWindowTitle("Cresceptron")
    box.setIconPixmap(theme.icon("mdi6.help-circle-outline", theme.colors().accent).pixmap(44))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = [box.addButton(theme.literal(choice), QMessageBox.ButtonRole.AcceptRole) for choice in choices]
    box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    return next((choice for choice, button in zip(choices, buttons) if button is box.clickedButton()), None)
