"""Lines that a panel asks to have drawn on the photo."""

from dataclasses import dataclass

from PySide6.QtGui import QColor

from cresceptron import Array


@dataclass(frozen=True, eq=False)
class Mark:
    lines: Array
    """(n, k, 2): n closed polygons of k corners, in the photo's pixels. With k = 2 they are segments."""
    color: QColor | str
    width: float = 2.0
    """In the screen's pixels."""
    fill: float = 0.0
    """The opacity of the inside."""
    dashed: bool = False
