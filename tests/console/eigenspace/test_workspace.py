import numpy as np
import PIL.Image
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from console.user import LEFT, PLAIN, pixels
from cresceptron import Project
from cresceptron.eigenspace import ViewReader
from cresceptron_app.console import theme
from turntable_scenes import CIRCLE, grid, render, save, table


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("turntable")
    table(folder / "test.csv", [1, 2], grid((33, 130, 250), (20,)))
    save(folder / "stranger.png", render(9))
    project = Project()
    project.build(table(folder / "train.csv", [1, 2], grid(CIRCLE, (-40, 40))))
    project.save(folder / "toys.cresceptron")
    return folder


def enter(user):
    bar = user.window.tabs
    user.push(bar, bar.tabRect(1).center())
    user.page = user.window.eigenspace.panel
    return user


@pytest.fixture
def newcomer(launch):
    return enter(launch())


@pytest.fixture
def student(launch, files, tmp_path):
    """In the workspace, with two objects built."""
    (tmp_path / "toys.cresceptron").write_bytes((files / "toys.cresceptron").read_bytes())
    return enter(launch(tmp_path / "toys.cresceptron"))


def key(user, widget, name, times=1):
    widget.setFocus()
    for _ in range(times):
        QTest.keyClick(user.window.windowHandle(), getattr(Qt.Key, f"Key_{name}"))
    user.settle()


def test_preview_a_table_then_build_it_and_undo(newcomer, files, answers):
    page = newcomer.page
    answers.append([files / "train.csv"])
    newcomer.push(page.add_table)
    assert "36 views each; pose 0° to 340° every 20°, full circle; light" in page.importer.summary.text()
    newcomer.pick_row(page.importer.gallery.names, 1)
    views = page.importer.gallery.views
    assert views.count() == 36 and views.item(1).text() == "20° / -40°"
    assert not newcomer.session.state.eigenspaces.names
    newcomer.push(page.importer.build)
    assert page.panels.isVisible() and page.objects.list.count() == 2
    newcomer.press("Ctrl+Z")
    assert page.invitation.isVisible() and not newcomer.session.state.eigenspaces.names


def test_drop_a_numbered_folder_and_correct_its_step(newcomer, tmp_path):
    for number in range(6):
        save(tmp_path / f"set/<b>cup__{number}.png", render(1, 10 * number))
    newcomer.drop(tmp_path / "set")
    preview = newcomer.page.importer
    assert "taken as 60° apart" in preview.summary.text() and preview.summary.textFormat() == Qt.PlainText
    preview.step.setFocus()
    preview.step.selectAll()
    newcomer.type("10")
    assert "pose 0° to 50° every 10°" in preview.summary.text()
    newcomer.tick(preview.cropped)
    newcomer.push(preview.build)
    assert newcomer.session.state.eigenspaces["<b>cup"].cropped


def test_a_bad_table_is_explained_and_cannot_be_built(student, tmp_path):
    (tmp_path / "bad.csv").write_text("file,object,pose\na.png,cup,0\n")
    student.drop(tmp_path / "bad.csv")
    preview = student.page.importer
    assert "needs at least 3 views" in preview.summary.text() and not preview.build.isEnabled()
    student.push(preview.cancel)
    assert student.page.panels.isVisible() and not student.session.project.unsaved


def test_cancel_while_the_views_are_read(newcomer, monkeypatch):
    def endless(reader, shots, progress):
        while True:
            progress(0, 1, "Reading the views")

    monkeypatch.setattr(ViewReader, "turntables", endless)
    QTest.mouseClick(newcomer.page.demo, LEFT)
    assert newcomer.session.worker.title == "Reading the views"
    newcomer.press("Esc")
    assert newcomer.page.invitation.isVisible()


def test_try_the_demo_set_and_its_test_set(newcomer):
    page = newcomer.page
    newcomer.push(page.demo)
    newcomer.push(page.importer.build)
    newcomer.push(page.plots.tabBar(), page.plots.tabBar().tabRect(1).center())
    newcomer.push(page.scoring.demo)
    assert "Accuracy 1.0000" in page.scoring.summary.text()


def test_a_query_is_named_marked_and_shown_beside_its_nearest_views(student, files, answers):
    page = student.page
    answers.append([files / "test/toy2-1.png"])
    student.push(page.query.open)
    assert page.query.verdict.full_text == "toy2" and "Posterior 100%" in page.query.details.text()
    assert page.reconstruction.sliders["pose"].value() / 10 == pytest.approx(130, abs=2)
    assert page.objects.list.currentRow() == 1
    assert {tile.caption for tile in page.query.views.tiles[:2]} == {"toy2\n120° / 40°", "toy2\n140° / 40°"}
    scene = page.space.scene
    query, nearest = scene.project(np.array([scene.marks["Query"], scene.marks["Nearest point"]]))
    assert np.linalg.norm(query - nearest) < 15
    x, y = np.rint(query[:2]).astype(int)
    assert tuple(pixels(scene)[y, x]) == theme.colors().bad.getRgb()[:3]
    student.push(page.query.views, page.query.views.places()[0].center())
    assert page.reconstruction.values["light"].text() == "40.0°"


def test_a_stranger_is_unknown_until_a_name_is_demanded_by_any_search(student, files):
    query = student.page.query
    student.drop(files / "stranger.png")
    assert query.verdict.full_text == "Unknown"
    student.tick(query.always_name)
    key(student, query.search, "Down")
    assert query.verdict.full_text.startswith("toy") and student.page.selection.search == "binary"


def test_a_query_that_cannot_be_read_clears_the_last_answer(student, files, tmp_path):
    (tmp_path / "broken.png").write_text("no")
    student.drop(files / "stranger.png")
    student.drop(tmp_path / "broken.png")
    assert "broken.png is not a picture" in student.message and not student.page.query.body.isVisible()


def test_sliders_turn_the_reconstruction(student):
    panel, scene = student.page.reconstruction, student.page.space.scene
    assert not panel.sliders["tilt"].isVisible()
    before, mark = pixels(panel.picture), scene.marks["Reconstruction"]
    key(student, panel.sliders["pose"], "PageUp", 7)
    assert panel.values["pose"].text() == "70.0°"
    assert (pixels(panel.picture) != before).any() and (scene.marks["Reconstruction"] != mark).any()


def test_turn_the_manifolds_choose_their_axes_and_click_one(student):
    panel, scene, handle = student.page.space, student.page.space.scene, student.window.windowHandle()
    assert [tile.caption for tile in panel.eigenimages.tiles[:2]] == ["Mean", "e1"]
    home, start = pixels(scene), scene.mapTo(student.window, QPoint(200, 30))
    QTest.mousePress(handle, LEFT, PLAIN, start)
    QTest.mouseMove(handle, start + QPoint(80, 20))
    QTest.mouseRelease(handle, LEFT, PLAIN, start + QPoint(80, 20))
    QTest.wheelEvent(handle, QPointF(start), QPoint(0, -120))
    assert (pixels(scene) != home).any() and scene.zoom < 1
    student.push(scene, QPoint(200, 30), double=True)
    assert (pixels(scene) == home).all()
    x, y, _ = scene.project(scene.shapes[1].views)[0]
    student.push(scene, QPoint(int(x), int(y)))
    assert student.page.objects.list.currentRow() == 1
    key(student, panel.axes[2], "Up")
    key(student, panel.which, "Down")
    assert scene.dimensions == [0, 1, 3] and [shape.name for shape in scene.shapes] == ["toy2"]


def test_set_the_dimensions_on_the_variance_curve(student):
    panel = student.page.variance
    chosen = panel.slider.value()
    assert panel.automatic.isChecked() and panel.curve.yData[chosen] >= 95
    key(student, panel.slider, "Home")
    assert student.session.state.eigenspaces.dimensions == 1 and not panel.automatic.isChecked()
    assert "in 1 dimension" in panel.summary.full_text and len(student.page.space.eigenimages.tiles) == 2
    student.tick(panel.automatic)
    assert student.session.state.eigenspaces.dimensions is None and panel.slider.value() == chosen


def test_a_test_set_gives_a_histogram_and_its_worst_picture(student, files, answers):
    page = student.page
    student.push(page.plots.tabBar(), page.plots.tabBar().tabRect(1).center())
    answers.append([files / "test.csv"])
    student.push(page.scoring.open)
    assert "6 of 6 named right" in page.scoring.summary.text() and sum(page.scoring.bars.opts["height"]) == 6
    worst = page.selection.answer.path
    student.push(page.scoring.better)
    assert "Picture 2 of 6" in student.message and page.selection.answer.path != worst
    key(student, page.scoring.parameter, "Down")
    assert "Light error" in page.scoring.summary.text()


@pytest.fixture
def examiner(student, files, answers):
    """With a test set open."""
    student.page.plots.setCurrentWidget(student.page.scoring)
    answers.append([files / "test.csv"])
    student.push(student.page.scoring.open)
    return student


def test_a_test_set_is_scored_again_when_the_search_the_dimensions_or_the_method_change(examiner):
    page = examiner.page
    for widget, name in [
        (page.query.search, "End"),
        (page.objects.method, "Down"),
        (page.variance.slider, "Home"),
    ]:
        before = page.scoring.scored
        page.plots.setCurrentWidget(page.variance)
        key(examiner, widget, name)
        assert page.scoring.scored.score.known == 6 and page.scoring.scored is not before
    assert page.selection.answer.estimate.picture.shape == (64, 64, 4)
    assert "Query" in page.space.scene.marks and "6 of 6" not in page.scoring.summary.text()


def test_the_experiments_plot_both_methods_and_compare_the_searches(examiner):
    panel = examiner.page.experiments
    examiner.page.plots.setCurrentWidget(panel)
    examiner.settle()
    _, error = panel.curves["paper"]
    assert error.xData[0] == 1 and error.yData[0] > 5 * error.yData[-1]
    key(examiner, panel.kind, "Down")
    assert [list(error.xData) for _, error in panel.curves.values()] == [[3, 4, 6, 9, 12, 18]] * 2
    key(examiner, panel.kind, "Down")
    assert [cells[1].text() for cells in panel.cells[1:]] == ["100.0%"] * 3
    assert all(float(cells[3].text()) > 0 and cells[3].isVisible() for cells in panel.cells[1:])


def test_pointing_at_a_dot_shows_its_view(student):
    scene, handle = student.page.space.scene, student.window.windowHandle()
    x, y, _ = scene.project(scene.shapes[0].views)[5]
    QTest.mouseMove(handle, scene.mapTo(student.window, QPoint(round(x), round(y))))
    student.settle()
    assert scene.card.caption == "pose 40°\nlight 40°" and not scene.card.image.isNull()
    QTest.mouseMove(handle, scene.mapTo(student.window, QPoint(2, 2)))
    assert scene.card is None


def test_a_project_of_turntables_alone_opens_on_their_tab(launch, files, project_path):
    assert not launch(files / "toys.cresceptron").window.tabs.shows_cresceptron
    assert launch(project_path).window.tabs.shows_cresceptron


def test_remove_an_object_and_take_it_back(student, files):
    student.drop(files / "test/toy2-1.png")
    student.push(student.page.objects.remove)
    assert student.session.state.eigenspaces.names == ("toy1",)
    assert student.page.query.verdict.full_text == "Unknown"
    student.take_offer("Undo")
    assert student.page.objects.list.count() == 2 and student.page.query.verdict.full_text == "toy2"


def test_save_each_plot_as_a_picture(student, files, answers, tmp_path):
    student.drop(files / "test/toy2-1.png")
    cameras = [
        b for b in student.page.findChildren(QToolButton) if "Save" in b.accessibleName() and b.isVisible()
    ]
    assert len(cameras) == 5
    for number, camera in enumerate(cameras):
        answers.extend([tmp_path / f"{number}.png", 600])
        student.push(camera)
        assert np.asarray(PIL.Image.open(tmp_path / f"{number}.png")).std() > 5


def test_it_fits_a_small_screen_and_follows_the_theme(student):
    size = student.page.minimumSizeHint()
    assert size.width() <= 1200 and size.height() <= 560
    theme.use("dark")
    assert max(pixels(view).mean() for view in (student.page.space.scene, student.page.variance.plot)) < 70
