"""Names for the arrays that the engine passes round."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]

Image = NDArray[Any]
"""A picture: (rows, columns, 3) RGB bytes. A grey picture has three equal channels."""

Points = NDArray[Any]
"""(n, 2) floats, x then y. The top-left pixel covers (0, 0) to (1, 1), as in COCO and Qt."""

Affine = NDArray[Any]
"""A 3×3 matrix that maps points (x, y, 1)."""
