"""Reading a picture's colors at any point, from inside a kernel."""

from cresceptron._support.arrays import Image
from cresceptron._support.kernels import float32, kernel, uint64
from cresceptron.network.edges import opponent


@kernel
def color_at(image: Image, x: float, y: float) -> tuple[float, float, float]:
    """The opponent colors there, interpolated. Past the edge, the last pixel repeats."""
    rows, columns = image.shape[0], image.shape[1]
    across = min(max(float32(x - 0.5), float32(0)), float32(columns - 1))
    down = min(max(float32(y - 0.5), float32(0)), float32(rows - 1))
    left, top = uint64(across), uint64(down)
    right, bottom = min(left + uint64(1), uint64(columns - 1)), min(top + uint64(1), uint64(rows - 1))
    u, v, one = across - float32(left), down - float32(top), float32(1)
    a, b, c, d = (one - u) * (one - v), u * (one - v), (one - u) * v, u * v
    red = (
        a * image[top, left, 0]
        + b * image[top, right, 0]
        + c * image[bottom, left, 0]
        + d * image[bottom, right, 0]
    )
    green = (
        a * image[top, left, 1]
        + b * image[top, right, 1]
        + c * image[bottom, left, 1]
        + d * image[bottom, right, 1]
    )
    blue = (
        a * image[top, left, 2]
        + b * image[top, right, 2]
        + c * image[bottom, left, 2]
        + d * image[bottom, right, 2]
    )
    return opponent(red, green, blue)


@kernel
def is_inside(image: Image, x: float, y: float, by: float) -> bool:
    """Whether a point lies on the picture, at least `by` pixels from its edge."""
    return bool(by <= x <= image.shape[1] - by and by <= y <= image.shape[0] - by)
