"""TIFF files as cameras, scanners and microscopes write them: one frame, or a stack of them."""

import operator
import re
import struct
import threading
from typing import Any, BinaryIO

import numpy as np
import PIL.Image
from tifffile import EXTRASAMPLE, PHOTOMETRIC, RESUNIT, TiffFile

from cresceptron._files.reading import check_bytes, check_size
from cresceptron._results.counting import Scale
from cresceptron._support.arrays import Array
from cresceptron._support.errors import CresceptronError
from cresceptron.formats._levels import composite, eight_bits

LARGEST_FRAME = 2**32

_FEW_BANDS = 12
"""Nothing can be found in a picture narrower than this, so such an axis must be the bands."""

_MOST_CHANNELS = 7
"""ImageJ blends no more than this. Further channels are frames, as an unlabeled stack's often are."""

_MODES = {
    PHOTOMETRIC.RGB: "RGB",
    PHOTOMETRIC.YCBCR: "YCbCr",
    PHOTOMETRIC.SEPARATED: "CMYK",
    PHOTOMETRIC.CIELAB: "LAB",
}
_JPEG = (6, 7, 33007, 34892)
"""The compressions whose decoder has already turned YCbCr into RGB."""

_OME_SIZE = re.compile(r'PhysicalSize(X|Y|XUnit)="([^"]+)"')
_IMAGEJ_UNITS = {"micron": "µm", "microns": "µm", "um": "µm", "\\u00B5m": "µm", "pixel": "", "pixels": ""}
_RESOLUTION_UNITS = {
    RESUNIT.INCH: ("mm", 25.4),
    RESUNIT.CENTIMETER: ("mm", 10.0),
    RESUNIT.MILLIMETER: ("mm", 1.0),
    RESUNIT.MICROMETER: ("µm", 1.0),
}


class Tiff:
    """Its pages are frames, except that the channels of one moment make one frame together."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._name, self._lock = name, threading.Lock()
        self._tiff = TiffFile(file, name="picture.tif", _multifile=False)
        every: list[Any] = list(self._tiff.series)
        full_size = [series for series in every if not series.keyframe.is_reduced] or every
        self._frames = [(series, pages) for series in full_size for pages in self._frames_of(series)]
        if not self._frames:
            raise ValueError("it holds no picture")
        if every[0].kind == "generic":  # These group pages by their size, wherever they stand.
            self._frames.sort(key=lambda frame: frame[0][frame[1][0]].treeindex)

    def __len__(self) -> int:
        return len(self._frames)

    @property
    def cut_short(self) -> bool:
        """Whether the last page points to a further one, past the end of the file."""
        layout, handle = self._tiff.tiff, self._tiff.filehandle
        with self._lock:
            handle.seek(self._tiff.pages.next_page_offset or 0)
            link = handle.read(layout.offsetsize)
        return len(link) < layout.offsetsize or struct.unpack(layout.offsetformat, link)[0] >= handle.size

    def picture(self, frame: int) -> tuple[PIL.Image.Image, int]:
        """A frame in 8 bits, and its EXIF orientation."""
        series, samples = self._planes(frame)
        first = series.keyframe
        if _is_rows_of_bands(series):
            picture = PIL.Image.fromarray(composite(np.stack(samples)[..., 0]))
        elif len(samples) > 1:
            picture = PIL.Image.fromarray(composite(np.dstack(samples)))
        else:
            picture = _picture(samples[0], first)
        picture.info["icc_profile"] = first.iccprofile
        return picture, first.tags.valueof("Orientation", 1)

    def deep_samples(self, frame: int) -> tuple[Array, int] | None:
        """A frame's (rows, columns, bands) as stored, and its orientation. None for plain bytes."""
        first = self._frames[frame][0].keyframe
        if first.dtype.itemsize == 1 or first.photometric == PHOTOMETRIC.PALETTE:
            return None
        series, samples = self._planes(frame)
        bands = np.stack(samples)[..., 0] if _is_rows_of_bands(series) else np.dstack(samples)
        if {EXTRASAMPLE.UNASSALPHA, EXTRASAMPLE.ASSOCALPHA} & set(first.extrasamples):
            bands = bands[..., : -len(first.extrasamples)]
        return bands, first.tags.valueof("Orientation", 1)

    def scale(self, by_inches: bool) -> Scale | None:
        """A pixel's size. Programs write dots per inch at will, so those count only if asked for."""
        if self._tiff.is_ome and (sizes := dict(_OME_SIZE.findall(self._tiff.ome_metadata or ""))).get("X"):
            return Scale(float(sizes["X"]), float(sizes.get("Y", sizes["X"])), sizes.get("XUnit", "µm"))
        page = self._frames[0][0].keyframe
        across, down = (page.tags.valueof(f"{axis}Resolution", (0, 0)) for axis in "XY")
        if not all((*across, *down)):
            return None
        if unit := (self._tiff.imagej_metadata or {}).get("unit"):
            unit, size = _IMAGEJ_UNITS.get(unit, str(unit)), 1.0
        elif page.resolutionunit == RESUNIT.INCH and not by_inches:
            return None
        else:
            unit, size = _RESOLUTION_UNITS.get(page.resolutionunit, ("", 1))
            if unit == "mm" and size * across[1] / across[0] < 0.01:
                unit, size = "µm", 1000 * size
        return Scale(size * across[1] / across[0], size * down[1] / down[0], unit) if unit else None

    def _planes(self, frame: int) -> tuple[Any, list[Array]]:
        if not 0 <= frame < len(self):
            raise CresceptronError(f"{self._name} has no frame {frame}")
        series, pages = self._frames[frame]
        first = series.keyframe
        check_size(self._name, first.imagewidth, first.imagelength)
        check_bytes(f"a frame of {self._name}, unpacked,", len(pages) * first.nbytes, LARGEST_FRAME)
        with self._lock:
            return series, [self._samples(series, page) for page in pages]

    @staticmethod
    def _frames_of(series: Any) -> list[list[int]]:
        """For each frame, the numbers of its planes in the series."""
        page = series.keyframe
        planes = np.arange(series.size // (page.imagelength * page.imagewidth * page.samplesperpixel))
        if _is_rows_of_bands(series):
            return [planes.tolist()]
        axes = series.axes[: series.axes.find("Y")]
        if "C" not in axes or series.shape[axes.index("C")] > _MOST_CHANNELS or page.samplesperpixel > 1:
            return list(planes[:, None].tolist())
        channels = np.moveaxis(planes.reshape(series.shape[: len(axes)]), axes.index("C"), -1)
        return list(channels.reshape(-1, channels.shape[-1]).tolist())

    def _samples(self, series: Any, plane: int) -> Array:
        """(rows, columns, samples)."""
        first = series.keyframe
        number, layer = divmod(plane, first.imagedepth)
        if series.is_truncated:  # A large ImageJ stack describes only its first page.
            self._tiff.filehandle.seek(series.dataoffset + number * first.nbytes)
            samples = self._tiff.filehandle.read_array(self._tiff.byteorder + first.dtype.char, first.size)
        elif (page := series[number]) is None:
            raise ValueError("one of its pages is missing")
        elif max(map(operator.add, page.dataoffsets, page.databytecounts)) > page.parent.filehandle.size:
            raise ValueError("it ends in the middle of a page")  # The library would pad it with black.
        else:
            samples = page.asarray()
        return np.dstack(list(samples.reshape(first.shaped)[:, layer]))


def _is_rows_of_bands(series: Any) -> bool:
    """An array of (rows, columns, bands) that was saved with no word on its axes has a page for each row."""
    return bool(series.axes == "QYX" and series.shape[2] < _FEW_BANDS <= series.shape[0])


def _picture(samples: Array, page: Any) -> PIL.Image.Image:
    """One page's samples, by what its tags say they mean."""
    colors = samples.shape[2] - len(page.extrasamples)
    kinds = dict(zip(page.extrasamples, range(colors, samples.shape[2])))
    opacity = kinds.get(EXTRASAMPLE.UNASSALPHA, kinds.get(EXTRASAMPLE.ASSOCALPHA))
    picture = _colors(samples if opacity is None else np.delete(samples, opacity, axis=2), page)
    if opacity is None or not (opaque := float(samples[..., opacity].max())) > 0:
        return picture
    alpha = samples[..., opacity]
    if alpha.dtype != np.uint8:
        alpha = np.rint(alpha.clip(0) * (255 / opaque)).astype(np.uint8)
    mode = "RGBA" if EXTRASAMPLE.UNASSALPHA in kinds else "RGBa"
    return PIL.Image.merge(mode, [*picture.convert("RGB").split(), PIL.Image.fromarray(alpha)]).convert(
        "RGBA"
    )


def _colors(samples: Array, page: Any) -> PIL.Image.Image:
    if page.photometric == PHOTOMETRIC.PALETTE:
        palette = page.colormap >> 8 if page.colormap.max() > 255 else page.colormap
        return PIL.Image.fromarray(palette.T.astype(np.uint8)[samples[..., 0].astype(np.uint16)])
    if isinstance(page.bitspersample, int) and page.bitspersample < 8:
        samples = samples.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
    mode = _MODES.get(page.photometric)
    if mode == "YCbCr" and page.compression in _JPEG:
        mode = "RGB"
    if mode and samples.shape[2] >= (count := PIL.Image.getmodebands(mode)):
        levels = eight_bits(samples[..., :count])
        return PIL.Image.frombytes(mode, levels.shape[1::-1], np.ascontiguousarray(levels).data)
    levels = composite(samples)
    return PIL.Image.fromarray(~levels if page.photometric == PHOTOMETRIC.MINISWHITE else levels)
