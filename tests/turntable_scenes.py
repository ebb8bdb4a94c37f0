"""Made-up turntable objects: clusters of colored balls, seen from any side and in any light."""

from functools import cache
from itertools import product

import cv2
import numpy as np

from cresceptron.eigenspace import Angles
from cresceptron.eigenspace.layout import Layout
from cresceptron.eigenspace.normalization import normalize
from cresceptron.eigenspace.pictures import to_png
from cresceptron.eigenspace.turntable import Turntable
from cresceptron.eigenspace.views import View
from formats.made import video_file

SIDE = 128
CIRCLE = tuple(range(0, 360, 20))


def render(seed, pose=None, light=None, tilt=None, backdrop=(10, 10, 10), twofold=False):
    """RGB bytes, or RGBA with no backdrop. A `twofold` object looks the same after half a turn."""
    random = np.random.default_rng([seed, 3])
    balls = [((0, 0, 0), 20, random.integers(90, 220, 3))]
    for _ in range(7):
        direction = random.normal(size=3)
        place = direction / np.linalg.norm(direction) * random.uniform(20, 30)
        radius, color = random.uniform(10, 16), random.integers(70, 230, 3)
        balls += [(place * flip, radius, color) for flip in [(1, 1, 1), (-1, 1, -1)][: 1 + twofold]]
    pose, light, tilt = np.radians([pose or 0, light or 0, tilt or 0])
    turn = cv2.Rodrigues(np.array([tilt, 0, 0]))[0] @ cv2.Rodrigues(np.array([0, pose, 0]))[0]
    y, x = np.mgrid[:SIDE, :SIDE].astype(np.float32) - SIDE / 2
    picture, depth = np.zeros((SIDE, SIDE, 4), np.uint8), np.full((SIDE, SIDE), -np.inf)
    picture[..., :3] = backdrop or 0
    for place, radius, color in balls:
        cx, cy, cz = (turn @ place).tolist()
        at = np.nonzero((x - cx) ** 2 + (y - cy) ** 2 < radius**2)
        z = np.sqrt(np.maximum(radius**2 - (x[at] - cx) ** 2 - (y[at] - cy) ** 2, 0))
        shade = 0.6 + 0.4 * np.maximum(((x[at] - cx) * np.sin(light) + z * np.cos(light)) / radius, 0)
        front = z + cz > depth[at]
        at = at[0][front], at[1][front]
        depth[at], picture[at] = (z + cz)[front], np.c_[shade[front, None] * color, np.full(front.sum(), 255)]
    return picture if backdrop is None else np.ascontiguousarray(picture[..., :3])


def grid(poses=CIRCLE, lights=(None,), tilts=(None,)):
    return tuple(Angles(*angles) for angles in product(poses, lights, tilts))


@cache
def turntable(seed, angles=None, name=None, cropped=False, **looks):
    """An object called `toy<seed>`, made without files."""
    angles, name = angles or grid(), name or f"toy{seed}"
    pictures = [render(seed, *each, **looks) for each in angles]
    views = tuple(View(to_png(picture), each, f"{each}.png") for picture, each in zip(pictures, angles))
    normalized = np.stack([normalize(picture, cropped) for picture in pictures])
    return Turntable(f"{seed:032x}", name, views, Layout.of(name, views), cropped, normalized)


def save(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(to_png(picture))
    return path


def table(path, seeds, angles):
    """Write the pictures, and a table that lists them."""
    lines = ["file,object,pose,light,tilt"]
    for seed, (number, each) in product(seeds, enumerate(angles)):
        file = f"{path.stem}/toy{seed}-{number}.png"
        save(path.parent / file, render(seed, *each))
        lines.append(",".join([file, f"toy{seed}", *("" if angle is None else str(angle) for angle in each)]))
    path.write_text("\n".join(lines) + "\n")
    return path


def before(ground, seed, pose, **looks):
    """The object in the middle of a larger picture."""
    picture, toy = ground.copy(), render(seed, pose, backdrop=None, **looks)
    top, left = (np.array(ground.shape[:2]) - SIDE) // 2
    np.copyto(picture[top : top + SIDE, left : left + SIDE], toy[..., :3], where=toy[..., 3:] > 0)
    return picture


def spin(path, ground, poses, **looks):
    """A video of `toy1` at those poses, 25 frames a second."""
    return video_file(path, [before(ground, 1, pose, **looks) for pose in poses])
