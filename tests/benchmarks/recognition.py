"""Score and time recognition with the shipped calibration, beside the peers, in one run.

    python tests/benchmarks/recognition.py SHARED [SUITE ...] [--peers sift ncc] [--preset paper]
    [--without TERM ...]

SHARED holds `jobs/`, `suites/`, and `bench/` with `score.py` and `peers.py`. These suites were in the fit:
`resources/make/calibration.py` gives the figures with each left out.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "resources/make"))

from suites import LENIENT, bench_script, of_photos, print_table, scored, shared_suites

from cresceptron import PRESETS
from cresceptron.network import top


def without(preset, evidence):
    """A preset whose top planes have no curves of this evidence. The others are not fitted again."""

    def plane(nodes):
        return {
            name: top.Node(tuple(c for c in node.curves if c.evidence not in evidence), node.threshold)
            for name, node in nodes.items()
        }

    return replace(preset, calibration=top.Calibration(*map(plane, preset.calibration)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("shared", type=Path)
    parser.add_argument("suites", nargs="*")
    parser.add_argument("--peers", nargs="*", default=["sift"])
    parser.add_argument("--preset", default="default", choices=PRESETS)
    parser.add_argument("--without", nargs="+", help="names of evidence")
    parser.add_argument("--every", type=int, default=1, help="use every nth photo; the peers use all")
    parser.add_argument("--min-size", type=float)
    options, tables = parser.parse_args(), {}
    if options.without:
        PRESETS["ablated"], options.preset = without(PRESETS[options.preset], options.without), "ablated"
    for suite in shared_suites(options.shared):
        if suite.name in (options.suites or [suite.name]):
            search = replace(LENIENT, min_size=options.min_size)
            row = scored(
                options.shared,
                of_photos(suite, suite.truth["images"][:: options.every]),
                suite.taught(options.preset),
                search,
            )
            for peer in options.peers:
                peers = bench_script(options.shared, "peers")
                figures = peers.run(options.shared / suite.group / suite.name, getattr(peers, peer))
                row |= {f"{peer} {key}": figures[key] for key in ("ap50", "ms_per_photo")}
            tables.setdefault(suite.group, {})[suite.name] = row
    for rows in tables.values():
        print_table(rows)


if __name__ == "__main__":
    main()
