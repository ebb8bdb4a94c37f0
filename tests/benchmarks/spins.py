"""Turntables without a lab: videos of the demo's toys, composed on photos and on unevenly lit paper.

    python tests/benchmarks/spins.py SHARED [--seed N] [--keep DIR]

Each video is H.264 with sensor noise. It rests for a moment, and then goes 1.2 times round.
"""

import argparse
import runpy
import tempfile
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np

from cresceptron import Outline, Project
from cresceptron.eigenspace import outline_through, turn
from cresceptron.formats.images import read_image

TOYS = runpy.run_path(str(Path(__file__).parents[2] / "resources/make/toys.py"))
WIDTH, HEIGHT, SIDE, LEFT, TOP = 640, 480, 220, 200, 150
FRAMES_A_TURN, AT_REST = 143, 12


@cache
def rendered(name, pose):
    return TOYS["render"](name, pose, 0, SIDE).astype(np.float32)


def toy(name, pose, white):
    layers = rendered(name, pose).copy()
    if white:  # Paint between 200 and 245, before paper of 235.
        layers[..., :3] = (0.72 * layers[..., 3] + 0.3 * layers[..., :3].mean(2))[..., None]
    return layers


def compose(ground, layers, random, light=1.0, shake=0.0):
    picture = ground.astype(np.float32)
    place = picture[TOP : TOP + SIDE, LEFT : LEFT + SIDE]
    place[:] = 255 * layers[..., :3] + (1 - layers[..., 3:]) * place
    shift = np.c_[np.eye(2), random.normal(0, shake, 2)]
    picture = cv2.warpAffine(picture * light, shift, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
    return np.clip(picture + random.normal(0, 2, picture.shape[:2])[..., None], 0, 255).astype(np.uint8)


def film(path, frames):
    if path.exists():
        return
    with av.open(path, "w") as container:
        stream = container.add_stream(
            "libx264", 30, {"crf": "23", "preset": "veryfast"}, width=WIDTH, height=HEIGHT
        )
        for frame in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(frame, "rgb24")))
        container.mux(stream.encode())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--keep", type=Path, help="keep the videos and the projects here, to save time in the next run"
    )
    arguments = parser.parse_args()
    random, photos = (
        np.random.default_rng(arguments.seed),
        sorted((arguments.shared / "design/natural").iterdir()),
    )
    choices = iter(random.permutation(len(photos)))
    y, x = np.mgrid[-1 : 1 : HEIGHT * 1j, -1 : 1 : WIDTH * 1j]
    vignette = (np.cos(0.28 * np.hypot(x - 0.15, y + 0.1)) ** 4 * (1 + 0.04 * x))[..., None].astype(
        np.float32
    )
    poses = 360 / FRAMES_A_TURN * np.r_[np.zeros(AT_REST), np.arange(round(1.2 * FRAMES_A_TURN))] % 360
    print("| Backdrop | Given | Median pose error | Worst | Called unknown | Error of the turn's time |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for title, white, light, shake, ways in (
            ("A photo", False, 0.92, 0, ("Its picture", "An outline", "A box")),
            ("A photo, with the camera shaking by 2 pixels", False, 0.92, 2, ("Its picture", "A box")),
            ("Paper with a vignette, behind a white toy", True, vignette, 0, ("Nothing",)),
        ):
            errors, unknown, timing = ({way: [] for way in ways} for _ in range(3))
            for name in TOYS["TOYS"]:
                photo = cv2.resize(read_image(photos[next(choices)]), (WIDTH, HEIGHT))
                ground = np.full_like(photo, 235) if white else photo
                path = Path(arguments.keep or scratch) / f"{name}-{white:d}{shake}.mp4"
                film(
                    path,
                    (compose(ground, toy(name, round(p, 3), white), random, light, shake) for p in poses),
                )
                first = np.pad(toy(name, 0, white)[..., 3] > 0.5, ((TOP, 9), (LEFT, 9)))
                outline = Outline.from_mask(cv2.dilate(np.uint8(first), np.ones((7, 7))), tolerance=3)
                left, top, width, height = outline.box
                box = outline_through([(left - 6, top - 6), (left + width + 6, top + height + 6)])
                empty = compose(ground, np.zeros((SIDE, SIDE, 4)), random)
                for way in ways:
                    project = Project()
                    notes = project.build(
                        path, backdrop={"Its picture": empty, "An outline": outline, "A box": box}.get(way)
                    )
                    timing[way].append(abs(float(notes[0].split()[3]) * 30 / FRAMES_A_TURN - 1))
                    for pose in range(5, 360, 30):
                        found = project.estimate(
                            compose(ground, toy(name, pose, white), random, light, shake)
                        )
                        errors[way].append(abs(turn(found.angles.pose, pose)))
                        unknown[way].append(found.object is None)
                    if arguments.keep:
                        project.save(path.with_name(f"{path.stem}-{way}.cresceptron"), replace=True)
            for way in ways:
                figures = f"{np.median(errors[way]):.1f}° | {max(errors[way]):.1f}°"
                figures += f" | {sum(unknown[way])} of {len(unknown[way])}"
                print(f"| {title} | {way} | {figures} | {max(timing[way]):.1%} |", flush=True)


if __name__ == "__main__":
    main()
