"""Teach an object with one polygon, then find, name and outline it in other photos.

A program takes what it needs from here, and from the modules that docs/library.md lists.
Each name is imported on first use, so that `cresceptron --help` does not wait for the engine.
"""

lazy from cresceptron._codecs.measures import (
    Measurement as Measurement,
    measure as measure,
    measures as measures,
)
lazy from cresceptron._codecs.palette import class_color as class_color
lazy from cresceptron._codecs.spreadsheet import csv_writer as csv_writer
lazy from cresceptron._files.writing import replacing as replacing
lazy from cresceptron._knowledge.proposal import propose_outline as propose_outline
lazy from cresceptron._knowledge.state import State as State
lazy from cresceptron._knowledge.studies import Accuracy as Accuracy, Study as Study
lazy from cresceptron._results.counting import (
    PIXELS as PIXELS,
    Counting as Counting,
    Edge as Edge,
    Scale as Scale,
)
lazy from cresceptron._results.detection import Decision as Decision, Detection as Detection, Term as Term
lazy from cresceptron._results.options import (
    REPORT_ABOVE as REPORT_ABOVE,
    SearchKeywords as SearchKeywords,
    SearchOptions as SearchOptions,
    passes as passes,
)
lazy from cresceptron._results.reviews import (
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
lazy from cresceptron._results.sheets import Identity as Identity, Sheet as Sheet, Sheets as Sheets
lazy from cresceptron._storage.open_work import OpenWork as OpenWork, PhotoResults as PhotoResults
lazy from cresceptron._storage.project_file import SUFFIX as SUFFIX
lazy from cresceptron._support.arrays import (
    Affine as Affine,
    Array as Array,
    Image as Image,
    Points as Points,
)
lazy from cresceptron._support.errors import CresceptronError as CresceptronError, FileKept as FileKept
lazy from cresceptron._support.labels import case_clashes as case_clashes, normalize_label as normalize_label
lazy from cresceptron._support.progress import Progress as Progress, silent as silent
lazy from cresceptron._support.wording import counted as counted, listed as listed
lazy from cresceptron._workflows.pointing import outline_at as outline_at
lazy from cresceptron._workflows.prompting import (
    Prompt as Prompt,
    outline_of as outline_of,
    prepare_prompts as prepare_prompts,
)
lazy from cresceptron._workflows.relocating import relocated as relocated
lazy from cresceptron._workflows.warm_up import warm_up as warm_up
lazy from cresceptron.formats._sequences import VIDEO_SUFFIXES as VIDEO_SUFFIXES
lazy from cresceptron.geometry import Outline as Outline, Window as Window
lazy from cresceptron.network.backtracking import Trace as Trace
lazy from cresceptron.network.layers import CORNERS as CORNERS, LAYERS as LAYERS, OUTPUT_LAYER as OUTPUT_LAYER
lazy from cresceptron.network.retina import Retina as Retina
lazy from cresceptron.network.settings import (
    PRESETS as PRESETS,
    VIGILANCE_RANGE as VIGILANCE_RANGE,
    Settings as Settings,
)
lazy from cresceptron.project import Lesson as Lesson, Project as Project

__all__ = sorted(name for name in globals() if not name.startswith("_"))
