"""Small files and values that the tests of formats and commands are made from."""

import base64
import io
import json
from functools import cache

import cv2
import numpy as np
import PIL.Image

import scenes
from cresceptron._results.detection import Detection
from cresceptron._results.sheets import Identity, Sheet, Sheets
from cresceptron.geometry import Outline
from cresceptron.project import Project

PROJECT = "toys.cresceptron"
"""The project that the fixture `run` starts with."""


def square(left, top, side):
    return [[left, top], [left + side, top], [left + side, top + side], [left, top + side]]


def washer(left=20, top=10):
    return Outline.of(square(left, top, 40), [square(left + 10, top + 10, 20)])


def detection(label, outline, confidence=0.9, **angles):
    outline = outline if isinstance(outline, Outline) else Outline.of(outline)
    return Detection(
        label=label,
        confidence=confidence,
        outline=outline,
        example="",
        center=outline.center,
        angle=-12.0,
        scale=1.5,
        mirrored=False,
        gaze=np.eye(3),
        trace=None,
        decision=None,
        **angles,
    )


def sheets(**reviews):
    """Reviews of made-up photos, by their names."""
    return Sheets(
        Sheet(Identity(f"/photos/{name}.jpg", name), tuple(given)) for name, given in reviews.items()
    )


def picture_file(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.fromarray(pixels).save(path, **options)
    return path


def base64_png(pixels):
    file = io.BytesIO()
    PIL.Image.fromarray(pixels).save(file, "PNG")
    return base64.b64encode(file.getvalue()).decode()


def video_file(path, frames):
    height, width = frames[0].shape[:2]
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 25, (width, height))
    for frame in frames:
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def json_file(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))
    return path


def shape(label, points, kind="polygon", **more):
    return {"label": label, "points": points, "shape_type": kind, "group_id": None, "flags": {}, **more}


def lesson_file(folder, seed, label=None, more_shapes=()):
    """A LabelMe file that outlines a toy, with its photo beside it."""
    picture, outline = scenes.toy(seed)
    photo = picture_file(folder / f"toy{seed}.png", picture)
    shapes = [shape(label or f"toy {seed}", outline.parts[0].tolist()), *more_shapes]
    return json_file(
        photo.with_suffix(".json"), {"shapes": shapes, "imagePath": photo.name, "imageData": None}
    )


@cache
def _taught(seeds):
    project = Project()
    for seed in seeds:
        project.learn(*scenes.toy(seed), f"toy {seed}")
    return project.state


def taught(*seeds):
    """An unsaved project that knows those toys."""
    project = Project()
    project.state = _taught(seeds)
    return project


@cache
def scene():
    """A photo with toy 1 at (70, 80) and toy 2 at (190, 80)."""
    photo = scenes.paste(np.full((160, 256, 3), 120, np.uint8), scenes.toy(1), 70, 80)[0]
    return scenes.paste(photo, scenes.toy(2), 190, 80)[0]


def labels(project):
    return [example.label for example in project.state.examples]
