"""What is drawn over the photo. Lines keep their width on the screen at any zoom."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from cresceptron import Array, Detection, Finding, Points
from cresceptron.geometry import FOVEA, Box, transform
from cresceptron_app.console import theme, wording
from cresceptron_app.console.canvas.shapes import Shapes
from cresceptron_app.console.canvas.surface import Surface
from cresceptron_app.console.marks import Mark
from cresceptron_app.console.tasks.drawing import BRUSHES, REVIEW_TOOLS, Tool
from cresceptron_app.console.tasks.results import Style

WHITE, BLACK, SHADOW = QColor("white"), QColor("#101214"), QColor(0, 0, 0, 130)
DRAFT, WINDOW, FAILED = QColor("#3dff8b"), QColor("#ffd84a"), QColor("#ff3b30")
REGION, LEFT_OUT = QColor("#7fd4ff"), QColor("#b8bec7")

FRAME, FLAG = ((0, 0), (1, 0), (1, 1), (0, 1)), ((0, 0), (0.22, 0), (0, 0.09))

MOST_BOLD_VERTICES = 4000
"""Past this many in all, outlines are hairlines, which hide less and are far quicker to draw."""

MOST_NAMED = 12
"""Past this many results, captions are small, and give the class alone."""

FAILED_LEVEL = 3
"""A near miss shows its failed parts at this level, where each is about a sixth of the object."""


class Overlay:
    def __init__(self, painter: QPainter, surface: Surface) -> None:
        self.painter, self.surface, self.to_view = painter, surface, surface.to_view
        self.tasks, self.session = surface.tasks, surface.session
        self._captions: list[QRectF] = []
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def window(self, strong: bool) -> None:
        """The attention window: a full frame while it matters, and only its corners otherwise."""
        if (window := self.session.window) is None:
            return
        frame = self._rect((window.x - window.size / 2, window.y - window.size / 2, window.size, window.size))
        path, corners = QPainterPath(), QPainterPath()
        path.addRect(frame)
        arm = min(12.0, frame.width() / 3)
        for x, inward in ((frame.left(), arm), (frame.right(), -arm)):
            for y, downward in ((frame.top(), arm), (frame.bottom(), -arm)):
                corners.addPolygon(
                    QPolygonF([QPointF(x + inward, y), QPointF(x, y), QPointF(x, y + downward)])
                )
        if strong:
            self._stroke(path, WINDOW, 1.2)
        else:
            self.painter.strokePath(path, QPen(theme.faded(WINDOW, 0.45), 1, Qt.PenStyle.DotLine))
        self._stroke(corners, WINDOW, 3 if strong else 1.6)

    def gaze(self, detection: Detection) -> None:
        """The window that a result was seen through. A flag marks the fovea's top left, and points right."""
        frame, flag = (transform(detection.gaze, FOVEA * np.array(shape)) for shape in (FRAME, FLAG))
        self._stroke(self._path([frame]), WINDOW, 1.2)
        self.painter.fillPath(self._path([flag]), WINDOW)

    def results(self) -> None:
        results, draft = self.tasks.results, self.tasks.drawing.draft
        # The result that is being corrected makes way for its new outline.
        shown = [f for f in results.findings if not (draft.corrects and f.outline is draft.corrects.outline)]
        colors = {label: theme.class_color(self.session.state, label) for label in {f.label for f in shown}}
        if shown or results.outside:
            self._shapes(shown, colors)
        if results.miss and not draft and self.tasks.drawing.tool not in REVIEW_TOOLS:
            self._miss(results.miss)
        if selected := results.selected in shown and results.selected:
            self._caption(_words(selected), selected.outline.box, colors[selected.label])
        self.painter.save()
        if crowded := len(shown) > MOST_NAMED:
            font = self.painter.font()
            font.setPointSizeF(0.8 * font.pointSizeF())
            self.painter.setFont(font)
        for finding in (finding for finding in shown if finding is not selected):
            box, color = finding.outline.box, colors[finding.label]
            if crowded or not self._caption(_words(finding), box, color):
                self._caption("✓ " * bool(finding.verdict) + wording.short(finding.label, 12), box, color)
        self.painter.restore()

    def region(self) -> None:
        """What lies outside the region is dimmed."""
        if (photo := self.session.photo) and (region := self.tasks.bounding.region):
            border, around = (
                self._path(region.rings),
                self._path(region.clipped(photo.width, photo.height).rings),
            )
            around.addRect(self._rect((0, 0, photo.width, photo.height)))
            self.painter.fillPath(around, theme.faded(BLACK, 0.35))
            self._stroke(border, REGION, 1.6, dashed=True)

    def trail(self) -> None:
        """The stroke or the line that is being drawn, and the size of a brush that is in hand."""
        drawing, pointer, trail = self.tasks.drawing, self.surface.pointer, self.surface.gestures.review.trail
        path = self._path([np.array(trail)] if trail else [], closed=False)
        if drawing.tool not in BRUSHES:
            self._stroke(path, DRAFT, 1.6)
        elif pointer:
            color = theme.faded(FAILED if (drawing.tool is Tool.ERASER) != pointer.shift else DRAFT, 0.4)
            round_ends = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
            self.painter.strokePath(path, QPen(color, 2 * drawing.brush, Qt.PenStyle.SolidLine, *round_ends))
            tip = QPainterPath()
            tip.addEllipse(self.surface.place_of(*pointer.point), drawing.brush, drawing.brush)
            self._stroke(tip, WHITE, 1)

    def selected_outline(self) -> None:
        if (detection := self.session.detection) and not self.tasks.drawing.draft:
            color = theme.class_color(self.session.state, detection.label)
            self._stroke(self._path(detection.outline.rings), color, 1.5)

    def marks(self) -> None:
        for marks in self.session.marks.values():
            for mark in marks:
                self._mark(mark)

    def draft(self) -> None:
        draft, surface = self.tasks.drawing.draft, self.surface
        if draft.outline:
            path = self._path(draft.rings)
            self.painter.fillPath(path, theme.faded(DRAFT, 0 if surface.gestures.in_fovea else 0.1))
            self._stroke(path, DRAFT, 1.6)
        if draft.path:
            tip = [surface.prospect.vertex or surface.pointer.point] if surface.pointer else []
            self._stroke(self._path([np.array([*draft.path, *tip])], closed=False), DRAFT, 1.6)
        if (ring := surface.gestures.review.ring) is not None:
            self._stroke(self._path([ring]), DRAFT, 1.6, dashed=True)
        radius = 2.2 if surface.gestures.in_fovea else 3.4
        for ring in draft.rings if surface.gestures.tool is Tool.EDIT else ():
            self._dots(ring, radius, WHITE)
        for x, y, belongs in draft.prompt.clicks if draft.prompt else ():
            self._dots(np.array([(x, y)]), 1.5 * radius, DRAFT if belongs else FAILED)
        if draft.path:
            self._dots(np.array(draft.path), radius, WHITE)
        if surface.pointer and surface.prospect.vertex and not surface.dragging:
            self._dots(np.array([surface.prospect.vertex]), 6, DRAFT)

    def _shapes(self, findings: list[Finding], colors: dict[str, QColor]) -> None:
        results, surface = self.tasks.results, self.surface
        shapes = Shapes(surface.width(), surface.height(), self.to_view, surface.devicePixelRatioF())
        # A mask would hide what the plane browser is drawing on the object.
        opacity = 0.08 if self.session.marks.keys() - {"tracks"} else 0.25
        for finding in findings if results.style is Style.MASK else ():
            shapes.fill(finding.outline.rings, theme.faded(colors[finding.label], opacity))
        for finding in results.outside:
            shapes.stroke(finding.outline.rings, LEFT_OUT, 1)
        selection = set(results.selection)
        lines = {finding: self._lines(finding) for finding in findings}
        crowded = sum(len(ring) for rings in lines.values() for ring in rings) > MOST_BOLD_VERTICES
        for finding, rings in lines.items():
            bold, color = finding in selection, colors[finding.label]
            if crowded and not bold:
                shapes.stroke(rings, color, 1)
            elif results.style is Style.EDGES:
                shapes.stroke(rings, BLACK, 2)
                shapes.stroke(rings, color, 1)
            else:
                shapes.stroke(rings, WHITE if bold else SHADOW, 4)
                shapes.stroke(rings, color, 2)
        self.painter.drawImage(0, 0, shapes.picture)

    def _lines(self, finding: Finding) -> Sequence[Array] | Array:
        results = self.tasks.results
        if results.style is Style.BOX:
            left, top, width, height = finding.outline.box
            return [np.array([(0, 0), (width, 0), (width, height), (0, height)]) + np.array([left, top])]
        if results.style is Style.EDGES and finding.detection:
            return results.edges.get(finding.detection.trace, ())
        return finding.outline.rings

    def _miss(self, miss: Detection) -> None:
        parts = miss.trace.parts(FAILED_LEVEL)
        self._mark(Mark(parts.corners[parts.failed], FAILED, 1.2, fill=0.25))
        self._stroke(self._path(miss.outline.rings), WHITE, 1.6, dashed=True)
        confidence = wording.below(miss.confidence, self.tasks.results.threshold)
        self._caption(f"unknown (nearest: {wording.short(miss.label, 24)} {confidence})", miss.box, WHITE)

    def _mark(self, mark: Mark) -> None:
        if not len(mark.lines):
            return
        color, pen = QColor(mark.color), _pen(QColor(mark.color), mark.width, mark.dashed)
        self.painter.setPen(pen)
        self.painter.setBrush(theme.faded(color, mark.fill) if mark.fill else Qt.BrushStyle.NoBrush)
        lines = transform(self.to_view, mark.lines)
        if lines.shape[1] == 2:
            self.painter.drawLines([QLineF(*line) for line in lines.reshape(-1, 4).tolist()])
        else:
            for polygon in lines:
                self.painter.drawPolygon(_polygon(polygon))

    def _caption(self, text: str, box: Box, color: QColor) -> bool:
        """Write above the box, or else below it, unless other captions have taken both places."""
        frame, view, metrics = self._rect(box), QRectF(self.surface.rect()), self.painter.fontMetrics()
        if not frame.intersects(view):
            return True
        width, height = metrics.horizontalAdvance(text) + 0.6 * metrics.height(), metrics.height()
        left = max(min(frame.center().x() - width / 2, view.right() - width), 0)
        for top in (max(frame.top() - height - 3, 0), min(frame.bottom() + 3, view.bottom() - height)):
            place = QRectF(left, top, width, height)
            if not any(map(place.intersects, self._captions)):
                self._captions.append(place)
                self.painter.setPen(Qt.PenStyle.NoPen)
                self.painter.setBrush(color)
                self.painter.drawRoundedRect(place, 4, 4)
                self.painter.setPen(theme.ink_on(color))
                self.painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
                return True
        return False

    def _dots(self, points: Points, radius: float, color: QColor) -> None:
        self.painter.setPen(QPen(BLACK, 1))
        self.painter.setBrush(color)
        for x, y in transform(self.to_view, points).tolist():
            self.painter.drawEllipse(QPointF(x, y), radius, radius)

    def _stroke(self, path: QPainterPath, color: QColor, width: float, dashed: bool = False) -> None:
        """A line with a halo, so that it shows on any photo."""
        self.painter.strokePath(path, _pen(SHADOW, width + 2))
        self.painter.strokePath(path, _pen(color, width, dashed))

    def _path(self, rings: Iterable[Points], closed: bool = True) -> QPainterPath:
        path = QPainterPath()
        for ring in rings:
            path.addPolygon(_polygon(transform(self.to_view, ring)))
            if closed:
                path.closeSubpath()
        return path

    def _rect(self, box: Box) -> QRectF:
        left, top, width, height = box
        (x0, y0), (x1, y1) = transform(
            self.to_view, np.array([(left, top), (left + width, top + height)])
        ).tolist()
        return QRectF(x0, y0, x1 - x0, y1 - y0)


def _polygon(points: Array) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def _pen(color: QColor, width: float, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(color, width, style, Qt.PenCapStyle.SquareCap, Qt.PenJoinStyle.BevelJoin)


def _words(finding: Finding) -> str:
    words = [
        ("✓ " if finding.verdict else "")
        + wording.short(finding.label, 24)
        + f" #{finding.track}" * bool(finding.track),
        f"{finding.confidence:.2f}",
    ]
    if finding.detection and finding.detection.pose is not None:
        words.append(f"pose {round(finding.detection.pose)}°")
    return " · ".join(words)
