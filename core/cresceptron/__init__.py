"""Teach an object with one polygon, then find, name and outline it in other photos.

A program takes what it needs from here, and from the modules that docs/library.md lists.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cresceptron._codecs.measures import (
        Measurement as Measurement,
        measure as measure,
        measures as measures,
    )
    from cresceptron._codecs.palette import class_color as class_color
    from cresceptron._codecs.spreadsheet import csv_writer as csv_writer
    from cresceptron._files.writing import replacing as replacing
    from cresceptron._knowledge.proposal import propose_outline as propose_outline
    from cresceptron._knowledge.state import State as State
    from cresceptron._knowledge.studies import Accuracy as Accuracy, Study as Study
    from cresceptron._results.counting import (
        PIXELS as PIXELS,
        Counting as Counting,
        Edge as Edge,
        Scale as Scale,
    )
    from cresceptron._results.detection import Decision as Decision, Detection as Detection, Term as Term
    from cresceptron._results.options import (
        REPORT_ABOVE as REPORT_ABOVE,
        SearchKeywords as SearchKeywords,
        SearchOptions as SearchOptions,
        passes as passes,
    )
    from cresceptron._results.reviews import (
        SAME_OBJECT as SAME_OBJECT,
        Finding as Finding,
        Review as Review,
        Sighting as Sighting,
        Verdict as Verdict,
        apply_reviews as apply_reviews,
        as_finding as as_finding,
        review_of as review_of,
        with_verdict as with_verdict,
    )
    from cresceptron._results.sheets import Identity as Identity, Sheet as Sheet, Sheets as Sheets
    from cresceptron._storage.open_work import OpenWork as OpenWork, PhotoResults as PhotoResults
    from cresceptron._storage.project_file import SUFFIX as SUFFIX
    from cresceptron._support.arrays import Affine as Affine, Array as Array, Image as Image, Points as Points
    from cresceptron._support.errors import CresceptronError as CresceptronError, FileKept as FileKept
    from cresceptron._support.labels import case_clashes as case_clashes, normalize_label as normalize_label
    from cresceptron._support.progress import Progress as Progress, silent as silent
    from cresceptron._support.wording import counted as counted, listed as listed
    from cresceptron._workflows.pointing import outline_at as outline_at
    from cresceptron._workflows.prompting import (
        Prompt as Prompt,
        outline_of as outline_of,
        prepare_prompts as prepare_prompts,
    )
    from cresceptron._workflows.relocating import relocated as relocated
    from cresceptron._workflows.warm_up import warm_up as warm_up
    from cresceptron.formats._sequences import VIDEO_SUFFIXES as VIDEO_SUFFIXES
    from cresceptron.geometry import Outline as Outline, Window as Window
    from cresceptron.network.backtracking import Trace as Trace
    from cresceptron.network.layers import CORNERS as CORNERS, LAYERS as LAYERS, OUTPUT_LAYER as OUTPUT_LAYER
    from cresceptron.network.retina import Retina as Retina
    from cresceptron.network.settings import (
        PRESETS as PRESETS,
        VIGILANCE_RANGE as VIGILANCE_RANGE,
        Settings as Settings,
    )
    from cresceptron.project import Lesson as Lesson, Project as Project
else:
    _EXPORTS = {
        "_codecs.measures": "Measurement measure measures",
        "_codecs.palette": "class_color",
        "_codecs.spreadsheet": "csv_writer",
        "_files.writing": "replacing",
        "_knowledge.state": "State",
        "_knowledge.studies": "Accuracy Study",
        "_results.counting": "Counting Edge PIXELS Scale",
        "_results.detection": "Decision Detection Term",
        "_results.options": "REPORT_ABOVE SearchKeywords SearchOptions passes",
        "_results.reviews": (
            "Finding Review SAME_OBJECT Sighting Verdict apply_reviews as_finding review_of with_verdict"
        ),
        "_results.sheets": "Identity Sheet Sheets",
        "_storage.open_work": "OpenWork PhotoResults",
        "_storage.project_file": "SUFFIX",
        "_support.arrays": "Affine Array Image Points",
        "_support.errors": "CresceptronError FileKept",
        "_support.labels": "case_clashes normalize_label",
        "_support.progress": "Progress silent",
        "_support.wording": "counted listed",
        "_workflows.pointing": "outline_at",
        "_workflows.prompting": "Prompt outline_of prepare_prompts",
        "_workflows.relocating": "relocated",
        "_workflows.warm_up": "warm_up",
        "formats._sequences": "VIDEO_SUFFIXES",
        "geometry": "Outline Window",
        "network.backtracking": "Trace",
        "network.layers": "CORNERS LAYERS OUTPUT_LAYER",
        "network.retina": "Retina",
        "network.settings": "PRESETS Settings VIGILANCE_RANGE",
        "project": "Lesson Project",
        "_knowledge.proposal": "propose_outline",
    }
    _HOMES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        """Import on first use, so that `cresceptron --help` does not wait for the engine."""
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"cresceptron.{_HOMES[name]}"), name)
