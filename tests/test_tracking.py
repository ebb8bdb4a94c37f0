"""Objects keep their identity through a video, in the library and in the command."""

import csv
import json
import weakref
from collections import Counter
from dataclasses import replace
from unittest.mock import Mock

import cv2
import numpy as np
import pytest

import scenes
from cresceptron import CresceptronError, Finding, Outline, Project
from cresceptron._results.detection import Term
from cresceptron.formats.batch import recognize_all
from cresceptron.formats.photos import list_photos
from cresceptron.geometry import box_iou
from cresceptron.tracking import Census, Line, Tracker
from cresceptron_app.main import main
from formats.made import detection, video_file

GROUND, FOX, OWL = cv2.GaussianBlur(scenes.clutter(0, 200, 400), (0, 0), 12), scenes.toy(1), scenes.toy(2)


def frame(*toys):
    """A picture of (toy, x, y) or (toy, x, y, angle), and their outlines."""
    picture, outlines = GROUND, []
    for toy, x, y, *angle in toys:
        picture, outline = scenes.paste(picture, toy, x, y, 0.6, *angle)
        outlines.append(outline)
    return picture, outlines


class Film:
    """Frames, and a stand-in for the network that finds whatever is wholly in view and not hidden from it."""

    def __init__(self, layouts, blind=(), confidence=0.95):
        self.pictures, self.outlines = map(list, zip(*(frame(*layout) for layout in layouts)))
        self.labels = [["fox" if toy is FOX else "owl" for toy, *_ in layout] for layout in layouts]
        self.blind, self.confidence, self.searched = blind, confidence, []

    def search(self, number, _):
        self.searched.append(number)
        return [
            replace(
                detection(label, outline, self.confidence),
                trace=Mock(),
                gaze=np.eye(3),
                decision=Mock(terms=[]),
            )
            for label, outline in zip(self.labels[number], self.outlines[number])
            if number not in self.blind and outline.clipped(400, 200) is outline
        ]

    def tracked(self, **options):
        tracker = Tracker(self.search, **options)
        frames = [each for n, picture in enumerate(self.pictures) for each in tracker.add(n, picture, n / 25)]
        frames += tracker.finish()
        assert [number for number, _ in frames] == list(range(len(self.pictures)))
        return [found for _, found in frames]


def identities(frames):
    return [sorted(found.track or 0 for found in objects) for objects in frames]


def test_an_object_is_followed_as_it_moves_and_turns_with_few_searches():
    film = Film([[(FOX, 60 + 4 * n, 100 + 30 * np.sin(n / 9), n)] for n in range(70)])
    frames = film.tracked()
    assert identities(frames) == [[1]] * 70 and len(film.searched) < 10
    assert min(box_iou(found.box, truth.box) for [found], [truth] in zip(frames, film.outlines)) > 0.8


def test_the_user_may_have_every_frame_searched():
    film = Film([[(FOX, 60 + 4 * n, 100)] for n in range(12)])
    assert identities(film.tracked(every=1)) == [[1]] * 12 and film.searched == list(range(12))


def test_an_object_that_comes_in_is_followed_back_and_each_of_a_kind_is_new():
    film = Film([[(FOX, x, 100) for x in (8 * n - 40, 8 * n - 110, 8 * n - 500)] for n in range(120)])
    frames = film.tracked()
    for objects, outlines in zip(frames, film.outlines):
        for number, truth in enumerate(outlines, 1):
            if truth.clipped(400, 200) is truth:
                assert [found.track for found in objects if box_iou(found.box, truth.box) > 0.7] == [number]


def test_two_that_pass_close_by_keep_their_identities():
    film = Film([[(FOX, 60 + 6 * n, 75), (FOX, 340 - 6 * n, 125)] for n in range(46)])
    first, *_, last = film.tracked()
    assert {f.track: f.outline.center[1] < 100 for f in first} == {
        f.track: f.outline.center[1] < 100 for f in last
    }


def test_a_hidden_object_is_not_reported_and_comes_back_as_itself():
    film = Film([[(FOX, 100 + 150 * (n > 20), 100)] * (not 20 <= n < 60) for n in range(80)])
    assert identities(film.tracked()) == [[1]] * 20 + [[]] * 40 + [[1]] * 20


def test_a_track_goes_on_where_the_network_fails():
    film = Film([[(FOX, 60 + 3 * n, 100, 2 * n)] for n in range(80)], blind=range(5, 75))
    assert identities(film.tracked()) == [[1]] * 80


def test_a_track_does_not_stay_on_the_background_when_its_object_fades():
    film = Film([[(FOX, 200, 100)]] * 160, blind=range(20, 160))
    busy = scenes.clutter(3, 200, 400)
    film.pictures = [
        cv2.addWeighted(picture, 1 - (share := np.clip((n - 10) / 40, 0, 1)), busy, share, 0)
        for n, picture in enumerate(film.pictures)
    ]
    assert not any(film.tracked()[90:])


def test_a_doubtful_detection_that_is_never_repeated_gets_no_track():
    film = Film([[(FOX, 200, 100)]] * 30, blind=range(1, 30), confidence=0.6)
    assert identities(film.tracked()) == [[0]] + [[]] * 29


def test_an_object_that_hovers_round_the_threshold_gets_one_track():
    film = Film([[(FOX, 100 + n, 100)] for n in range(40)])
    search, film.search = (
        film.search,
        lambda n, image: [
            replace(found, confidence=0.55 if n in (0, 39) else 0.45) for found in search(n, image)
        ],
    )
    assert identities(film.tracked()) == [[1]] * 40


def test_a_find_that_may_be_a_stranger_takes_up_a_track_but_starts_none():
    doubted = Mock(drive=-1.0, terms=[Term("unrivaled", 1, -2.2)])
    film = Film([[(FOX, 80, 60)]] * 5 + [[]] * 30 + [[(FOX, 80, 60), (OWL, 300, 120)]] * 10)
    search, film.search = (
        film.search,
        lambda n, image: [
            replace(f, confidence=0.27, decision=doubted) if n > 4 else f for f in search(n, image)
        ],
    )
    assert identities(film.tracked())[-5:] == [[1]] * 5


def test_a_video_of_unrelated_pictures_loses_nothing():
    film = Film([[(FOX, 80, 60)], [], [(OWL, 300, 120)], [(OWL, 90, 130), (FOX, 300, 70)], [], []])
    assert [Counter(found.label for found in objects) for objects in film.tracked()] == list(
        map(Counter, film.labels)
    )


def test_a_live_tracker_answers_at_once_and_frames_are_let_go():
    film = Film([[(FOX, 60 + n, 100)] for n in range(100)])
    live, late, held = Tracker(film.search, live=True), Tracker(film.search), []
    for number, picture in enumerate(film.pictures):
        [(key, [found])] = live.add(number, picture, number / 25)
        assert (key, found.track) == (number, 1)
        late.add(number, copy := picture.copy(), number / 25)
        held.append(weakref.ref(copy))
    assert sum(each() is not None for each in held) <= 30


@pytest.mark.parametrize(
    ("path", "y", "forward", "backward"),
    [
        ([20, 80], 50, 1, 0),
        ([80, 50, 49, 51, 49, 20], 50, 0, 1),
        ([20, 80, 20], 50, 0, 0),
        ([20, 49, 51, 49, 51], 50, 0, 0),
        ([20, 80], 150, 0, 0),
    ],
)
def test_what_crosses_a_line_is_counted_once(path, y, forward, backward):
    census = Census(Line((50, 0), (50, 100)))
    for x in path:
        square = Outline.of([(x - 10, y - 10), (x + 10, y - 10), (x + 10, y + 10), (x - 10, y + 10)])
        census.add([Finding("fox", square, 1, track=7), Finding("owl", square, 1)])
    assert (census.distinct, census.forward["fox"], census.backward["fox"]) == ({"fox": 1}, forward, backward)


def test_a_line_needs_two_points():
    with pytest.raises(CresceptronError, match="two different points"):
        Line((5, 5), (5, 5))


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project, (picture, outlines) = Project(), frame((FOX, 100, 100), (OWL, 300, 100))
    for label, outline in zip(("fox", "owl"), outlines):
        project.learn(picture, outline, label)
    project.save("toys.cresceptron")
    video_file(tmp_path / "clip.avi", [frame((FOX, 100 + 6 * n, 50), (OWL, 330, 150))[0] for n in range(30)])
    return project


def test_the_library_tracks_a_video_unless_it_is_told_not_to(files):
    photos, before = list_photos(["clip.avi"]).photos, files.state
    assert identities(outcome.findings for outcome in recognize_all(files, photos)) == [[1, 2]] * 30
    assert identities(o.findings for o in recognize_all(files, photos[:3], track=False)) == [[0, 0]] * 3
    assert files.state is before


def test_the_command_writes_tracks_times_counts_and_a_video(files, capsys):
    outputs = "--csv a.csv --coco a.json --counts counts.csv --mot a.txt --video a.mp4"
    command = ["recognize", "toys.cresceptron", "clip.avi", "--line", "200,0 200,200", *outputs.split()]
    assert main([*command, "--frames", "4-28", "--stride", "2"]) == 0
    said = capsys.readouterr().out
    assert "Distinct objects: 2" in said and "Crossed forward: 1 (fox 1)" in said
    with open("a.csv", encoding="utf-8-sig") as file:  # noqa: PTH123
        foxes = [row for row in csv.DictReader(file) if row["label"] == "fox"]
    assert [float(row["seconds"]) for row in foxes] == pytest.approx(np.arange(4, 29, 2) / 25)
    [track] = {int(row["track"]) for row in foxes}
    mot = np.loadtxt("a.txt", delimiter=",")
    assert mot[mot[:, 1] == track][0, :3] == pytest.approx([5, track, float(foxes[0]["left"]) + 1])
    coco = json.loads(files.path.with_name("a.json").read_text())
    assert coco["images"][1]["seconds"] == 0.24 and {each["track"] for each in coco["annotations"]} == {1, 2}
    assert "crossed forward,1,0" in files.path.with_name("counts.csv").read_text(encoding="utf-8-sig")
    drawn = list_photos(["a.mp4"]).photos
    assert [photo.seconds for photo in drawn] == pytest.approx(np.arange(13) * 0.08)
    assert main(command) == 0 and len(list_photos(["a.mp4"]).photos) == 30


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--video mine.mp4 --overwrite", "will not write a video over mine.mp4"),
        ("--video a.gif", "ends in .mp4"),
        ("other.avi --mot a.txt", "the frames of one video"),
        ("--frames 50-60", "has none of those frames: its last is 29"),
        ("--no-track --mot a.txt", "need tracks"),
    ],
)
def test_the_command_explains_what_it_cannot_do(files, capsys, tmp_path, arguments, message):
    (tmp_path / "mine.mp4").write_bytes(b"mine")
    video_file(tmp_path / "other.avi", [GROUND] * 2)
    assert main(["recognize", "toys.cresceptron", "clip.avi", *arguments.split()]) == 1
    assert message in capsys.readouterr().err and (tmp_path / "mine.mp4").read_bytes() == b"mine"


@pytest.mark.parametrize(("blind", "identity"), [(range(3, 60), 1), ((), 2)])
def test_only_an_object_that_the_network_saw_leave_has_left(blind, identity):
    leaving = [[(FOX, 100 + 8 * n, 100)] for n in range(60)]
    frames = Film([*leaving, *[[(FOX, 120, 100)]] * 30], blind).tracked()
    assert identities(frames)[-1] == [identity]
