from collections import Counter

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QTextBrowser

from cresceptron_app.console import theme
from cresceptron_app.console.tasks import demo


def test_the_welcome_opens_the_demo_which_guides_and_closes_without_asking(launch):
    user = launch()
    user.push(user.workspace.welcome.buttons["demo"])
    assert "cup" in user.labels and not user.workspace.welcome.isVisible()
    for _ in user.tasks.album.photos[1:]:
        tip = user.message
        user.press("D")
        assert user.message not in (tip, demo.WELCOME)
    assert "duck" in user.session.state.eigenspaces.names
    user.press("Ctrl+Q")
    assert not user.window.isVisible()


def test_every_empty_panel_says_what_to_do_next(launch):
    workspace = launch().workspace
    for hint in (workspace.classes.empty, workspace.results.empty):
        assert hint.isVisible() and hint.text()


def test_it_fits_a_small_screen_whatever_a_label_holds(teacher):
    teacher.pick_row(teacher.workspace.classes.list, 0, double=True)
    teacher.type("W" * 300)
    for keys in ("R", "I", "I"):
        teacher.press(keys)
        least = teacher.window.minimumSizeHint()
        assert least.width() <= 1366 and least.height() <= 700


def test_a_label_is_only_ever_text(teacher, album):
    label = "<b>x</b> & y"
    teacher.pick_row(teacher.workspace.classes.list, 0, double=True)
    teacher.type(label)
    teacher.click(album.outlines[1][0].center)
    showing = [widget for widget in teacher.window.findChildren(QLabel) if "<b>" in widget.text()]
    assert len(showing) >= 2 and all(widget.textFormat() == Qt.PlainText for widget in showing)
    assert teacher.labels == [label]
    for view in (teacher.workspace.classes.list, teacher.workspace.results.table):
        tip = view.model().index(0, 0).data(Qt.ToolTipRole)
        assert label in QTextDocumentFragment.fromHtml(tip).toPlainText()


def test_the_layout_is_remembered_and_can_be_reset(launch):
    user = launch()
    user.pick(user.workspace.panels_menu(), "Classes")
    user.press("I", "Ctrl+Q")
    user = launch()
    assert user.workspace.planes.isVisible() and user.workspace.planes.width() > 500
    assert not user.workspace.classes.isVisible()
    user.choose("View", "Reset")
    assert user.workspace.classes.isVisible() and not user.workspace.planes.isVisible()
    assert user.window.height() == 700


def test_dark_colors_reach_the_canvas_and_are_remembered(user, launch):
    user.choose("View", "Dark")
    assert user.canvas.grab().toImage().pixelColor(1, 1) == theme.DARK.backdrop
    assert user.window.palette().window().color() == theme.DARK.window
    assert launch().window.commands["dark"].isChecked()


def test_the_colors_follow_the_system(user, qapp, monkeypatch):
    monkeypatch.setattr(theme, "system_is_dark", lambda: True)
    qapp.styleHints().colorSchemeChanged.emit(Qt.ColorScheme.Dark)
    assert theme.colors().dark


def test_save_the_view_as_a_picture(teacher, answers, tmp_path):
    answers.extend([tmp_path / "view.png", teacher.canvas.width(), tmp_path / "missing" / "view.png", 500])
    teacher.choose("File", "as a picture")
    assert QImage(str(tmp_path / "view.png")).size() == teacher.canvas.size()
    teacher.choose("File", "as a picture")
    assert teacher.session.message.error


def test_look_inside_and_the_eigenspace_open_beside_the_cresceptron(teacher):
    teacher.press("I")
    assert teacher.workspace.planes.panel.isVisible()
    teacher.push(teacher.window.tabs, teacher.window.tabs.tabRect(1).center())
    assert teacher.window.eigenspace.panel.isVisible()
    teacher.press("D")
    assert teacher.session.photo.name == "2-both.png"


def test_help_lists_the_keys_and_no_two_commands_share_one(user):
    commands = [command for menu in user.window.commands.menus.values() for command in menu if command]
    assert max(Counter(keys for command in commands for keys in command.keys.split()).values()) == 1
    user.press("F1")
    assert "Ctrl+J" in user.window.findChild(QTextBrowser).toPlainText()
