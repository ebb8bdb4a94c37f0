import pytest
from PySide6.QtCore import QRectF, Qt

import scenes
from cresceptron import Project
from cresceptron_app.console.photos import OpenPhoto
from cresceptron_app.console.planes import PlaneBrowser


@pytest.fixture(scope="package")
def taught():
    """A state that knows three toys, a photo with the second in it, and that toy's detection."""
    project = Project()
    for seed, label in enumerate(("ant", "<b>bee</b>", "cow")):
        project.learn(*scenes.toy(seed), label)
    image, _ = scenes.paste(scenes.clutter(1), scenes.toy(1), 220, 120)
    return project.state, image, project.recognize(image)[0]


@pytest.fixture
def empty_panel(qtbot, session, settle):
    panel = PlaneBrowser(session)
    qtbot.addWidget(panel)
    panel.resize(540, 570)
    panel.show()
    settle()
    return panel


@pytest.fixture
def panel(empty_panel, session, settle, taught):
    state, image, detection = taught
    session.set_state(state)
    session.show_photo(OpenPhoto.of(image, "photo"))
    session.select(detection)
    settle()
    return empty_panel


@pytest.fixture
def click(qtbot, settle):
    def click(widget, box=None):
        center = widget.rect().center() if box is None else QRectF(box).center().toPoint()
        qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=center)
        settle()

    return click


@pytest.fixture
def press(qtbot, settle):
    def press(widget, *keys):
        for key in keys:
            qtbot.keyClick(widget, getattr(Qt.Key, f"Key_{key}"))
            settle()

    return press


@pytest.fixture
def go_to(empty_panel, click):
    def go_to(view):
        tabs = empty_panel.tabBar()
        click(tabs, tabs.tabRect(empty_panel.indexOf(view)))
        return view

    return go_to
