"""Fit the numbers of a preset's top planes, and score every suite with a fit that has not seen it.

    python resources/make/calibration.py SHARED [--preset NAME] [--no-write] [--left-out DIR]

SHARED holds `jobs/`, `suites/`, `turntables/coil-100/`, `design/natural/` and `bench/score.py`.
The fit to all of them is written
into the engine. A suite is left out together with its variants, and then searched afresh.

Attention follows the shipped numbers while candidates are gathered. After changing the evidence,
run it twice.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from coil import on_one_backdrop, on_shelves
from drawn import drawn_suites
from retaught import retaught
from samples import calibrate, gather
from suites import (
    Suite,
    demo_coins,
    from_own_photos,
    print_table,
    scored,
    shared_suites,
    thinned,
    variants,
)

from cresceptron.formats.images import read_image
from cresceptron.network import top
from cresceptron.network.settings import PRESETS


def as_json(calibration: top.Calibration) -> str:
    """With one curve to a line."""

    def node(own: top.Node) -> str:
        curves = ",\n".join(json.dumps(curve) for curve in own.curves)
        return f'{{"threshold": {own.threshold}, "curves": [\n{curves}]}}'

    planes = (
        ",\n".join(f"{json.dumps(name)}: {node(own)}" for name, own in plane.items()) for plane in calibration
    )
    return "[{" + "},\n{".join(planes) + "}]\n"


def left_out_file(folder: Path, preset: str, suite: Suite) -> Path:
    return folder / preset / f"{suite.name}.json"


def with_calibration(preset: str, calibration: top.Calibration) -> str:
    """The name of a preset that differs from this one only in its top planes. It lasts till the next call."""
    PRESETS["trial"] = replace(PRESETS[preset], calibration=calibration)
    return "trial"


def all_suites(shared: Path, few: bool = False) -> list[Suite]:
    """With `few`, the made suites have about half of the photos. That is for slow searches."""
    real, drawn, made = shared_suites(shared), drawn_suites(), []
    whole, real = real, [thinned(suite, 30) if few and suite.group == "suites" else suite for suite in real]
    natural = [partial(read_image, path) for path in sorted((shared / "design/natural").glob("*.jpg"))]
    crowds = [suite for suite in real if len(suite.truth["annotations"]) > 5 * len(suite.photos)]
    for suite in real:
        # A crowd of something else must not pass for a crowd of the class.
        others = [read for other in crowds if other is not suite for read in list(other.photos.values())[:4]]
        made += variants(suite, [*natural[:20], *others, *4 * list(demo_coins().photos.values())])
    made += [own for suite in real for own in from_own_photos(suite, 10 if suite.group == "jobs" else 0)]
    made += [retaught(suite, n) for suite in shared_suites(shared) for n in range(1 if few else 6)]
    made += [own for suite in drawn for own in from_own_photos(suite, 1)]
    made += [*on_one_backdrop(shared, 14), *on_shelves(shared, natural, 16)]
    rest = [thinned(suite, 13) if few else suite for suite in (*drawn, *made)]
    return [*whole, *rest, *from_own_photos(demo_coins(), 18)]


def retaught_figures(shared: Path, suite: Suite, preset: str) -> dict[str, float]:
    """The mean scores of a suite that is taught from one, two and three other objects of each class."""
    rows = [scored(shared, own, own.taught(preset)) for own in (retaught(suite, n) for n in range(3))]
    return {name: fmean(row[name] for row in rows) for name in ("ap50", "f1", "count_error")}


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument("--preset", default="default")
    parser.add_argument("--no-write", action="store_true", help="only report")
    parser.add_argument("--retaught", action="store_true", help="also score the suites with other lessons")
    parser.add_argument("--left-out", type=Path, metavar="DIR", help="keep each fit that lacks a suite here")
    options = parser.parse_args()
    suites = all_suites(options.shared, PRESETS[options.preset].pretrained)
    gathered = [gather(suite, options.preset) for suite in suites]
    if not options.no_write:
        file = Path(top.__file__).with_name(f"{options.preset}.json")
        file.write_text(as_json(calibrate(gathered)), encoding="utf-8")
    tables = defaultdict[str, dict[str, dict[str, float]]](dict)
    for suite in shared_suites(options.shared):
        fitted = calibrate([each for each in gathered if each.family != suite.name])
        if options.left_out:
            file = left_out_file(options.left_out, options.preset, suite)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(as_json(fitted), encoding="utf-8")
        trial = with_calibration(options.preset, fitted)
        tables[suite.group][suite.name] = scored(options.shared, suite, suite.taught(trial))
        if options.retaught:
            tables["retaught"][suite.name] = retaught_figures(options.shared, suite, trial)
    for table in tables.values():
        print_table(table)


if __name__ == "__main__":
    main()
