"""Every command of the console, in one table: its menu, name, icon, keys, effect, and when it applies."""

from collections.abc import Callable
from typing import Protocol

from cresceptron_app.console import pictures, theme, wording
from cresceptron_app.console.actions import DIGITS, Actions, Command
from cresceptron_app.console.canvas.photo import Canvas
from cresceptron_app.console.panels.export import ExportDialog
from cresceptron_app.console.panels.help import show_about, show_keys
from cresceptron_app.console.panels.player import FramesDialog
from cresceptron_app.console.panels.settings import SettingsDialog
from cresceptron_app.console.shell.opening import Opening
from cresceptron_app.console.shell.tabs import WorkspaceTabs
from cresceptron_app.console.shell.workspace import Workspace
from cresceptron_app.console.tasks.drawing import Tool
from cresceptron_app.console.tasks.wiring import Tasks


class Shell(Protocol):
    """What the commands use of the main window. Its `workspace` and `commands` are made from this table."""

    tasks: Tasks
    tabs: WorkspaceTabs
    opening: Opening
    workspace: Workspace
    commands: Actions
    scheme: str

    def use_tool(self, tool: Tool) -> None: ...
    def cancel(self) -> None: ...
    def set_scheme(self, scheme: str) -> None: ...


def menus(window: Shell) -> dict[str, list[Command | None]]:
    """The commands of each menu, with None for a separator."""
    tasks, session, opening, parent = window.tasks, window.tasks.session, window.opening, window.tabs.window()
    saving, album, drawing, recognizing = tasks.saving, tasks.album, tasks.drawing, tasks.recognizing
    teaching, reviewing, results = tasks.teaching, tasks.reviewing, tasks.results
    bounding, playing, watching = tasks.bounding, tasks.playing, tasks.watching

    def here() -> bool:
        """Whether the Cresceptron's workspace is the one in front."""
        return window.tabs.shows_cresceptron

    def photo() -> bool:
        return here() and session.photo is not None

    def drawn() -> bool:
        return photo() and (drawing.draft.outline is not None or len(drawing.draft.path) >= 3)

    def taught() -> bool:
        return photo() and recognizing.possible

    def chosen() -> bool:
        return photo() and reviewing.subject is not None

    def tool(which: Tool, text: str, icon: str, keys: str, enabled: Callable[[], bool], tip: str) -> Command:
        use = window.use_tool
        name = f"{which.name.lower()}_tool"
        return Command(
            name, text, icon, keys, lambda: use(which), enabled, lambda: drawing.tool is which, tip
        )

    def scheme(name: str, text: str) -> Command:
        return Command(
            name, text, "", "", lambda: window.set_scheme(name), checked=lambda: window.scheme == name
        )

    def panel(title: str, name: str, text: str, icon: str, keys: str, tip: str) -> Command:
        def toggle() -> None:
            window.workspace.toggle(title)

        return Command(name, text, icon, keys, toggle, here, lambda: window.workspace.in_front(title), tip)

    def digit(number: int) -> Command:
        def label() -> str:
            return "".join(session.state.labels[number : number + 1])

        def choose() -> None:
            teaching.select(label())
            reviewing.relabel(label())

        def text() -> str:
            return label() and theme.literal(f"Choose “{wording.short(label())}”")

        return Command(f"class_{number}", "Choose a class", "", DIGITS[number], choose, here, live_text=text)

    def idle() -> bool:
        return bool(here() and album.photos and not tasks.batch.run)

    def moving() -> bool:
        return bool(here() and (playing.frames or watching.camera))

    def toggle_camera() -> None:
        window.tabs.show_cresceptron()
        watching.toggle()

    def canvas() -> Canvas:
        return window.workspace.canvas

    def correct() -> None:
        teaching.select(reviewing.subject.label if reviewing.subject else None)
        reviewing.edit()

    C = Command
    # fmt: off
    return {
        "&File": [
            C("open_photos", "Open &photos…", "image-plus-outline", "Ctrl+O", opening.choose_photos,
              tip="Open photos or a video. You can also drop or paste them."),
            C("open_folder", "Open &folder…", "folder-image", "Ctrl+U", opening.choose_folder,
              tip="Open every photo in a folder and its subfolders."),
            C("camera", "Open &camera", "webcam", "Ctrl+K", toggle_camera,
              live_text=lambda: "Close the &camera" if watching.camera else "Open &camera",
              tip="Show a camera's picture with live results, or release it. Nothing is recorded."),
            C("take_out", "&Take this photo out of the strip", "", "Ctrl+W",
              lambda: album.take_out([album.photos[album.index]]), lambda: here() and album.photos),
            C("take_out_all", "Take all photos out", "", "", lambda: album.take_out(album.photos),
              lambda: here() and album.photos),
            None,
            C("import", "&Import annotations…", "import", "Ctrl+I", opening.choose_lessons),
            C("import_folder", "Import a fo&lder of annotations…", "", "", opening.choose_lesson_folder),
            C("export", "&Export…", "export", "Ctrl+E", lambda: ExportDialog(tasks, parent).open(),
              lambda: idle() and recognizing.possible,
              tip="Write counts, measures, annotations or overlays, for all photos or those that are done."),
            None,
            C("new", "&New project", "file-outline", "Ctrl+Shift+N", saving.new),
            C("open_project", "&Open project…", "folder-open-outline", "Ctrl+Shift+O",
              opening.choose_project),
            C("demo", "Open the &demo", "play-circle-outline", "", opening.open_demo),
            C("save", "&Save project", "content-save-outline", "Ctrl+S", saving.save),
            C("save_as", "Save project &as…", "", "Ctrl+Shift+S", lambda: saving.save(ask=True)),
            C("save_picture", "Save the &view as a picture…", "camera-outline", "",
              lambda: pictures.save_picture(canvas(), session, "view"), photo),
            None,
            C("quit", "&Quit", "", "Ctrl+Q", parent.close),
        ],
        "&Edit": [
            C("undo", "&Undo", "undo", "Ctrl+Z", session.undo,
              lambda: session.history.past or session.worker.writing),
            C("redo", "&Redo", "redo", "Ctrl+Shift+Z Ctrl+Y", session.redo, lambda: session.history.future),
            C("paste", "&Paste a photo", "content-paste", "Ctrl+V", opening.paste, here),
            C("select_all", "Select &all results", "", "Ctrl+A", lambda: results.select(*results.findings),
              lambda: photo() and results.findings),
            C("cancel", "&Cancel", "", "Esc", window.cancel),
            None,
            tool(Tool.CLICK, "Click to recognize", "cursor-default-click-outline", "Q", taught,
                 "Click an object to have it named and outlined."),
            tool(Tool.DRAW, "Draw", "vector-polygon", "Ctrl+N P", photo,
                 "Outline an object: draw its polygon, or have one proposed from a box or a click."),
            C("by_click", "Click to &outline", "auto-fix", "Shift+P", tasks.outlining.toggle, photo,
              lambda: tasks.outlining.by_click,
              "In Draw, a click proposes an outline, and Ctrl+click starts a polygon."),
            tool(Tool.EDIT, "Edit", "vector-polyline-edit", "Ctrl+J", drawn,
                 "Move, insert and remove the outline's vertices."),
            tool(Tool.HOLE, "Hole", "circle-double", "H", drawn,
                 "Cut a hole in the outline, as for a washer or a cup's handle."),
            tool(Tool.WINDOW, "Window", "crop-free", "W", photo,
                 "Move the attention window: the square that is scaled to the fovea."),
            None,
            tool(Tool.ADD, "Add", "plus-circle-outline", "V", taught,
                 "Click an object that was missed, to add it to the chosen class with its outline."),
            tool(Tool.BRUSH, "Brush", "brush", "B", photo, "Paint more onto an outline."),
            tool(Tool.ERASER, "Eraser", "eraser", "Shift+B", photo, "Erase from an outline."),
            tool(Tool.SPLIT, "Split", "content-cut", "K", photo, "Drag a line across an object to make two."),
            C("join", "&Join", "set-merge", "J", tasks.repairing.join,
              lambda: photo() and len(results.selection) > 1, tip="Make one object of the selected results."),
        ],
        "&Teach": [
            C("learn", "&Learn", "school-outline", "L", teaching.learn, photo,
              tip="Teach the outlined object as a new class."),
            C("class", "&Class", "shape-plus-outline", "C", teaching.add_to_class,
              lambda: photo() and session.state.labels,
              tip="Teach the outlined object as another exemplar of the selected class."),
            C("not_this", "&Not this", "cancel", "N", teaching.not_this,
              lambda: photo() and session.detection,
              tip="Teach the selected result as a counter-example, to suppress its like from now on."),
            None,
            C("larger", "Larger window or brush", "", "]", lambda: drawing.step_size(1), photo),
            C("smaller", "Smaller window or brush", "", "[", lambda: drawing.step_size(-1), photo),
            C("fit_window", "&Fit the window", "fit-to-screen-outline", "F", drawing.fit_window, drawn,
              tip="Fit the attention window to the outline."),
            None,
            C("settings", "Project &settings…", "tune-variant", "Ctrl+,",
              lambda: SettingsDialog(tasks, parent).open(), tip="The preset and the vigilance."),
        ],
        "&Recognize": [
            C("recognize", "&Recognize", "eye-outline", "R", recognizing.recognize, taught,
              tip="Find every taught object, in the whole photo or in the attention window."),
            C("recognize_window", "Recognize in the &window", "", "Shift+R",
              lambda: recognizing.recognize(in_window=True), taught),
            C("recognize_all", "Recognize &all", "image-multiple-outline", "Ctrl+R",
              tasks.batch.recognize_all, lambda: idle() and recognizing.possible,
              tip="Recognize every photo in the strip."),
        ],
        "Revie&w": [
            C("accept", "Acce&pt", "check", "Y", lambda: reviewing.accept(teaching.selected),
              lambda: chosen() or (drawn() and recognizing.possible),
              tip="Mark the selected result as right, or keep the polygon as one of the selected class."),
            C("reject", "Re&ject", "close", "X Del", reviewing.reject, lambda: chosen() and not drawing.draft,
              tip="Mark the selected result as wrong, and leave it out of exports."),
            C("correct", "&Correct", "pencil-outline", "E", correct, chosen,
              tip="Turn the selected result into a polygon, to be corrected and taught."),
            C("least_certain", "&Least certain", "help-circle-outline", "U",
              tasks.doubts.go_to_least_certain, lambda: here() and recognizing.possible and album.photos,
              tip="Go to the least certain photo that is not yet reviewed."),
            C("done", "&Done", "check-all", "Shift+Y", reviewing.toggle_done, photo, lambda: results.done,
              "Accept every result, as all that this photo holds. No search or threshold then changes it."),
            C("done_next", "&Next", "page-next-outline", "Shift+D", reviewing.finish_and_go_on, photo,
              tip="Mark this photo done, then open and search the next one that is not."),
            C("clear_reviews", "Clear this photo's reviews", "", "", reviewing.clear,
              lambda: photo() and session.photo and results.sheet_of(session.photo.key)),
            panel("Gallery", "gallery", "&Gallery", "view-grid-outline", "G",
                  "Show one class's results from every photo, to judge many at once."),
            None,
            *map(digit, range(len(DIGITS))),
        ],
        "&Count": [
            panel("Count", "count", "&Table of counts", "table", "T",
                  "Show every photo's counts, and a histogram."),
            None,
            tool(Tool.SCALE, "Set the scale by a line", "ruler", "", photo, "Drag along a known length."),
            C("file_scale", "Take the scale from this TIFF", "file-image-outline", "",
              bounding.take_scale_from_file, photo),
            C("clear_scale", "Clear the scale", "close", "", lambda: bounding.set_scale(None),
              lambda: session.state.counting.scale),
            None,
            tool(Tool.REGION, "Draw a region", "selection-drag", "", photo,
                 "Drag a box to count in or, with Shift, an ellipse."),
            C("polygon_region", "Make the polygon the region", "vector-polygon", "", bounding.take_polygon,
              drawn, tip="Draw any shape with Draw first."),
            C("clear_region", "Clear the region", "close", "", bounding.clear_region,
              lambda: photo() and bounding.region),
            None,
            tool(Tool.LINE, "Count across a line", "vector-line", "", moving,
                 "Drag a line on a video, to count the objects that cross it."),
            C("clear_line", "Clear the line", "close", "", tasks.tracks.clear_line,
              lambda: tasks.tracks.line),
        ],
        "&View": [
            C("previous", "&Previous photo", "chevron-left", "A", lambda: album.go(album.index - 1),
              lambda: here() and album.index > 0),
            C("next", "&Next photo", "chevron-right", "D", lambda: album.go(album.index + 1),
              lambda: here() and album.index < len(album.photos) - 1),
            C("play", "Pla&y or pause", "play", "Space",
              lambda: watching.toggle_freeze() if watching.camera else playing.toggle(), moving,
              tip="Play the video with its tracks, or freeze a camera's frame to teach from."),
            C("frames", "Choose the frames…", "filmstrip", "", lambda: FramesDialog(tasks, parent).open(),
              lambda: idle() and playing.frames, tip="Keep a range of the video, or every Nth frame."),
            None,
            C("zoom_in", "Zoom &in", "magnify-plus-outline", "Ctrl++ Ctrl+=",
              lambda: canvas().zoom(1.25), photo),
            C("zoom_out", "Zoom &out", "magnify-minus-outline", "Ctrl+-",
              lambda: canvas().zoom(0.8), photo),
            C("fit", "&Fit the photo", "fit-to-page-outline", "Ctrl+F", lambda: canvas().fit(), photo),
            C("actual_size", "100%", "numeric-1-box-outline", "Ctrl+0",
              lambda: canvas().actual_size(), photo),
            C("next_style", "Next result &style", "", "M", results.next_style, photo),
            None,
            panel("Look inside", "planes", "&Look inside", "layers-search-outline", "I",
                  "Show the network's planes as they respond."),
            C("detach", "Look inside in its own &window", "", "",
              lambda: window.workspace.detach_planes(), here),
            C("reset_layout", "&Reset the layout", "", "", lambda: window.workspace.reset_layout()),
            None,
            scheme("system", "System colors"), scheme("light", "Light"), scheme("dark", "Dark"),
        ],
        "&Help": [
            C("keys", "&Keys and gestures", "keyboard-outline", "F1",
              lambda: show_keys(parent, window.commands)),
            C("about", "&About Cresceptron", "information-outline", "", lambda: show_about(parent)),
        ],
    }
    # fmt: on
