"""The library's front door."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import wraps
from itertools import count
from os import PathLike
from os.path import realpath
from pathlib import Path
from typing import Any, Concatenate, Unpack

import numpy as np
from numpy.typing import ArrayLike

from cresceptron._codecs.palette import checked_color
from cresceptron._knowledge import teaching
from cresceptron._knowledge.state import State
from cresceptron._knowledge.studies import Study
from cresceptron._pose import turntables as pose, views
from cresceptron._results.counting import Counting
from cresceptron._results.detection import Detection
from cresceptron._results.options import AUTOMATIC, SearchKeywords, SearchOptions
from cresceptron._results.reviews import Review
from cresceptron._results.sheets import Identity
from cresceptron._storage import project_file
from cresceptron._storage.open_work import OpenWork
from cresceptron._studying import studying
from cresceptron._support.arrays import Affine, Image
from cresceptron._support.errors import CresceptronError
from cresceptron._support.labels import match_label
from cresceptron._support.progress import Progress, silent
from cresceptron.activity import Activity
from cresceptron.eigenspace import Estimate, Turntable, object_id
from cresceptron.eigenspace.estimation import Picture, estimate
from cresceptron.eigenspace.importing import BackdropLike, cutter_for, doubts, read_turntables
from cresceptron.eigenspace.sets import read_set
from cresceptron.examples import Example, Switches, cut_example, on_photo
from cresceptron.formats.images import read_image
from cresceptron.formats.photos import Photo, pixel_digest
from cresceptron.geometry import Outline, Window
from cresceptron.inspection import plane_counts
from cresceptron.network.planes import Network
from cresceptron.network.retina import Retina
from cresceptron.network.settings import Settings
from cresceptron.vision._patches.planes import grow_patch_planes
from cresceptron.vision.recognition import prepare, recognize
from cresceptron.vision.search import size_range
from cresceptron.vision.survey import survey

PhotoLike = str | PathLike[str] | Image | Retina
"""A picture file, (rows, columns, 3) RGB bytes, or either made ready for many looks."""


@dataclass(frozen=True)
class Lesson:
    """What learning one example did. Planes are counted in the levels' output layers."""

    example: Example
    new_planes: int
    reused_planes: int


def _change[**P, T](method: Callable[Concatenate[Project, P], T]) -> Callable[Concatenate[Project, P], T]:
    @wraps(method)
    def changing(self: Project, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        with self.transaction():
            before = self.state
            result = method(self, *arguments, **keywords)
            self.state = _keeping_colors(before, self.state)
            return result

    return changing


def _keeping_colors(before: State, state: State) -> State:
    """A class keeps its color, whichever others come and go."""
    if state.labels == before.labels or not before.labels:
        return state
    colors = {**before.palette, **state.colors}
    return replace(state, colors={label: colors[label] for label in state.labels if label in colors})


class Project:
    """What a user has taught. A method that fails, or is cancelled, leaves it as it was.

    Any thread may call any method. Changes take turns, and searches wait for nothing.
    """

    def __init__(self, preset: str = "default", vigilance: float | None = None) -> None:
        self.state = State(Network(Settings(preset, vigilance)))
        """Everything in the project. It never changes in place: to undo, put an earlier one back."""
        self.path: Path | None = None
        self._saved = self.state
        self._bases: dict[str, State] = {}
        """What each file held when this project last read or wrote it, by its real path."""
        self._lock = threading.RLock()

    def __getstate__(self) -> dict[str, Any]:
        """A copy gets a lock of its own."""
        return {name: value for name, value in vars(self).items() if name != "_lock"}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes, _lock=threading.RLock())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Make one change of all that the block does: other threads' changes wait, and an error undoes it."""
        with self._lock:
            before = self.state
            try:
                yield
            except BaseException:
                self.state = before
                raise

    @classmethod
    def load(cls, path: str | PathLike[str], progress: Progress = silent) -> Project:
        project = cls()
        project._agree(Path(path).absolute(), project_file.load(Path(path), progress))
        return project

    def save(
        self, path: str | PathLike[str] | None = None, *, replace: bool = False, work: OpenWork | None = None
    ) -> None:
        """Write the project. What the file holds besides is taken in, unless it is to be `replace`d."""
        with self.transaction():
            target = self.path if path is None else Path(path).absolute()
            if target is None:
                raise CresceptronError("the project has no file yet: give a path to save it to")
            base = None if replace else self._bases.get(realpath(target), State(Network(Settings())))
            self._agree(target, project_file.save(target, self.state, base, work))

    def load_work(self) -> OpenWork:
        """The photos and results that the console had open when it saved the project's file."""
        return project_file.load_work(self.path, self.state) if self.path else OpenWork()

    def _agree(self, path: Path, state: State) -> None:
        """Note that the project and a file now hold the same."""
        self.path, self.state, self._saved = path, state, state
        self._bases = {**self._bases, realpath(path): replace(state, network=Network(state.settings))}

    @property
    def unsaved(self) -> bool:
        return self.state is not self._saved

    @_change
    def learn(
        self,
        photo: PhotoLike,
        outline: Outline | ArrayLike,
        label: str | None = None,
        *,
        window: Window | None = None,
        source: str = "",
    ) -> Lesson:
        """Teach the outlined object. A known label adds an exemplar to that class: the paper's Class."""
        if label is None:
            label = next(name for n in count(1) if (name := f"object {n}") not in self.state.classes)
        outline = outline if isinstance(outline, Outline) else Outline.of(outline)
        label = _label(label, self.state.labels)
        example = cut_example(_retina(photo).image, outline, label, window, _source(photo, source))
        return self._teach(self.state, example)

    @_change
    def learn_example(self, example: Example) -> Lesson:
        """The last step of `learn`, for a caller that has cut the example already."""
        return self._teach(self.state, replace(example, label=_label(example.label, self.state.labels)))

    @_change
    def reject(self, photo: PhotoLike, detection: Detection, source: str = "") -> Lesson:
        """Teach that a detection was wrong, so that its like is suppressed from now on."""
        state = pose.adopt_views(self.state, detection.label)
        state.switches(detection.label)
        example = cut_example(
            _retina(photo).image, detection.outline, detection.label, None, _source(photo, source)
        )
        return self._teach(state, replace(example, counter=True))

    @_change
    def learn_complete(
        self,
        photo: PhotoLike,
        objects: Iterable[tuple[str, Outline | ArrayLike]],
        *,
        identity: Identity | None = None,
        progress: Progress = silent,
    ) -> Study:
        """Mark a photo done, and learn it: these are its objects, by label, and all else in it is not.

        It replaces what the photo taught before. `identity` says which file a picture came from.
        """
        retina, labels, reviews = _retina(photo), self.state.labels, []
        for text, outline in objects:
            labels.append(label := _label(text, labels))
            reviews.append(Review("accepted", label, _on(retina, outline), 1.0))
        sheet = self.state.sheets.of(identity or _identity(photo, retina))
        sheet = replace(sheet, reviews=tuple(reviews), done=True)
        state = replace(studying.with_classes(self.state, sheet, retina), sheets=self.state.sheets.put(sheet))
        if not state.labels:
            raise CresceptronError("a photo with no objects teaches nothing until there is a class")
        if sheet in studying.unlearned(state):
            self.state = studying.learn(state, sheet, retina, progress)
        return next(study for study in self.state.studies if study.photo.key == sheet.photo.key)

    @property
    def unlearned(self) -> list[Identity]:
        """The photos that were marked done, or corrected or reopened since, and are not learned so yet."""
        state = self.state
        return [s.photo for s in studying.reopened(state)] + [s.photo for s in studying.unlearned(state)]

    @_change
    def learn_done(self, identity: Identity, photo: PhotoLike | None, progress: Progress = silent) -> None:
        """Learn a photo from its reviews. If it is not done, or is None, drop what it taught."""
        state, sheet = self.state, self.state.sheets.of(identity)
        if sheet.done and photo is not None:
            self.state = studying.learn(state, sheet, _retina(photo), progress)
        else:
            self.state = studying.unlearn(state, sheet.photo)

    def _teach(self, state: State, example: Example) -> Lesson:
        before, self.state = plane_counts(state), pose.teach(state, example)
        grow_patch_planes(self.state)
        network, plane = self.state.network, list(self.state.classes).index(example.label)
        used = network.beneath(6, [network.exemplars[-1].plane]) | {7: np.array([plane])}
        reused = sum(int((planes < before[level]).sum()) for level, planes in used.items())
        return Lesson(example, sum(plane_counts(self.state).values()) - sum(before.values()), reused)

    @_change
    def forget(self, example_id: str, *more: str) -> None:
        """Drop examples, and the planes that no other uses. A class goes with its last example."""
        state, ids = self.state, (example_id, *more)
        names = {turntable.id: turntable.name for turntable in state.eigenspaces.objects}
        for id_ in ids:
            state = pose.adopt_views(state, names.get(object_id(id_), ""))
        self.state = teaching.forget(state, {state.example(id_).id for id_ in ids})

    @_change
    def forget_class(self, label: str) -> None:
        """Drop a class with its examples and, if it has one, its manifold."""
        state, label = self.state, _label(label, self.state.labels)
        if label in state.eigenspaces.names:
            state = replace(state, eigenspaces=state.eigenspaces.without(label))
        else:
            state.switches(label)
        self.state = teaching.forget(
            state, {example.id for example in state.examples if example.label == label}
        )

    @_change
    def rename(self, old: str, new: str) -> None:
        """Rename a class. If the new name is taken, the two classes merge."""
        state, old = self.state, _label(old, self.state.labels)
        new = _label(new, [label for label in state.labels if label != old])
        if old in state.eigenspaces.names:
            state = replace(state, eigenspaces=state.eigenspaces.renamed(old, new))
        else:
            state.switches(old)
        names = [new if label == old else label for label in state.classes]
        state = replace(
            state,
            studies=state.studies.relabeled(old, new),
            examples=tuple(replace(e, label=new) if e.label == old else e for e in state.examples),
            classes={name: state.classes[name if name in state.classes else old] for name in names},
            sheets=state.sheets.renamed(old, new),
            colors={new: self.state.palette[old], **self.state.palette},
        )
        self.state = studying.sampled(state)

    def switches(self, label: str) -> Switches:
        return pose.switches_of(self.state, _label(label, self.state.labels))

    @_change
    def set_switches(self, label: str, switches: Switches) -> None:
        state = pose.adopt_views(self.state, label := _label(label, self.state.labels))
        state.switches(label)
        self.state = replace(state, classes={**state.classes, label: switches})

    @_change
    def set_color(self, label: str, color: str) -> None:
        """Give a class a color, written as `#rrggbb`."""
        self.switches(label := _label(label, self.state.labels))
        self.state = replace(self.state, colors={**self.state.palette, label: checked_color(color)})

    @_change
    def set_counting(self, counting: Counting) -> None:
        """Set the region that objects count in, the rule for its edge, and the scale."""
        self.state = replace(self.state, counting=counting)

    @_change
    def configure(
        self, preset: str | None = None, vigilance: float | None = None, progress: Progress = silent
    ) -> None:
        """Regrow the network under other settings. A new preset brings its own vigilance by default."""
        now = self.state.settings
        if vigilance is None and preset in (None, now.preset):
            vigilance = now.vigilance
        settings = Settings(preset or now.preset, vigilance)
        if settings != now:
            self.state = teaching.regrow(self.state, settings, progress)
            grow_patch_planes(self.state, progress)
            self.state = studying.sampled(self.state, progress)

    def recognize(
        self,
        photo: PhotoLike,
        options: SearchOptions = AUTOMATIC,
        *,
        progress: Progress = silent,
        **keywords: Unpack[SearchKeywords],
    ) -> list[Detection]:
        """Find, name and outline the taught objects, the most confident first.

        A keyword takes the place of that field of the `options`.
        """
        options = replace(options, **keywords)
        retina, state = _retina(photo), self.search_state(progress)
        return pose.with_poses(state, retina.image, recognize(state, retina, options, progress))

    def search_state(self, progress: Progress = silent) -> State:
        """What a search uses: `state`, with the views of its turntable objects taught as examples."""
        return views.search_state(self.state, progress)

    @property
    def ready_state(self) -> State | None:
        """`search_state()` if that needs no teaching, and otherwise None."""
        return views.ready_state(self.state)

    def prepare(self, progress: Progress = silent) -> None:
        """Do now what the next search would do first. What is finished is kept, even after a cancel."""
        state = self.search_state(progress)
        for index in range(len(state.examples)):
            progress(index, len(state.examples), "Preparing to search")
            prepare(state, index)

    def prepare_photo(self, photo: Retina, progress: Progress = silent) -> None:
        """In the preset `pretrained`, do most of a photo's search now, so that clicks on it are quick."""
        if (state := self.ready_state) and state.examples and state.settings.design.pretrained:
            survey(state, photo, AUTOMATIC, progress)

    def build(
        self,
        source: str | PathLike[str],
        *,
        cropped: bool = False,
        step: float | None = None,
        turn: float | None = None,
        backdrop: BackdropLike = None,
        progress: Progress = silent,
    ) -> list[str]:
        """Add the objects in a turntable table, folder or video, and return notes on what was guessed.

        One with a known name replaces the old one. `step` is the degrees between a folder's or a video's
        views, and `turn` the seconds that a video's turn takes. `backdrop` is for one that is not plain.
        """
        found = read_set(Path(source), step, turn, progress)
        cutter = cutter_for(backdrop, found.shots, progress)
        turntables = read_turntables(found.shots, cropped, progress, cutter)
        self.add_turntables(turntables)
        return found.notes + doubts(turntables)

    @_change
    def add_turntables(self, turntables: Sequence[Turntable]) -> None:
        """The last step of `build`, for a caller that has read the views and shown them first."""
        self.state = pose.add_objects(self.state, turntables)

    @_change
    def remove_turntable(self, name: str) -> None:
        """Drop an object's views and its manifold. Examples of it that were drawn by hand stay."""
        self.state = pose.remove_object(self.state, _label(name, self.state.labels))

    def estimate(
        self,
        picture: Picture,
        *,
        search: str = "exact",
        always_name: bool = False,
        method: str = "default",
        backdrop: BackdropLike = None,
    ) -> Estimate:
        """Name the turntable object in a picture of it alone, and tell its pose and light."""
        return estimate(self.state.eigenspaces, picture, search, always_name, method, cutter_for(backdrop))

    def search_range(
        self, height: int, width: int, options: SearchOptions = AUTOMATIC
    ) -> tuple[float, float]:
        """The least and greatest object, in pixels, that automatic attention looks for in such a photo."""
        return size_range(self.search_state(), max(height, width), options)

    def activity(self, photo: PhotoLike, gaze: Affine) -> Activity:
        """Every plane's response to one window: a `Window.gaze` or a `Detection.gaze`."""
        return Activity(self.search_state(), _retina(photo), gaze)


def _retina(photo: PhotoLike) -> Retina:
    if isinstance(photo, Retina):
        return photo
    return Retina(read_image(Path(photo)) if isinstance(photo, str | PathLike) else np.asarray(photo))


def _identity(photo: PhotoLike, retina: Retina) -> Identity:
    if isinstance(photo, str | PathLike):
        return Photo(Path(photo)).identify(retina.image)
    pixels = pixel_digest(retina.image)
    return Identity("", pixels, pixels, (retina.width, retina.height))


def _on(retina: Retina, outline: Outline | ArrayLike) -> Outline:
    """The part of an object's outline that lies on the photo."""
    outline = outline if isinstance(outline, Outline) else Outline.of(outline)
    return on_photo(retina.image, outline)


def _source(photo: PhotoLike, source: str) -> str:
    return source or (str(Path(photo).absolute()) if isinstance(photo, str | PathLike) else "")


def _label(text: str, known: Collection[str]) -> str:
    if not (label := match_label(text, known)):
        raise CresceptronError("a class needs a name that is not blank")
    return label
