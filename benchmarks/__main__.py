"""Run the benchmarks on a quiet machine, and with --write put their tables into docs/performance.md."""

import argparse
import os
from collections.abc import Callable
from functools import partial
from importlib import import_module

from benchmarks import report
from benchmarks.harness import in_fresh_process, race_rows
from benchmarks.report import Rows


def _measure(module: str, function: str) -> Rows:
    return list(getattr(import_module(f"benchmarks.{module}"), function)())


RACES = ("tsne", "umap_maps", "mds", "nca", "pca", "lda", "knn", "quality")
SECTIONS: dict[str, Callable[[], Rows]] = {
    **{name: partial(in_fresh_process, race_rows, name) for name in RACES},
    **{name: partial(_measure, "resources", name) for name in ("growth", "compiling", "avx2")},
    "memory": partial(_measure, "memory", "corners"),
    **{
        name: partial(_measure, "widgets", name)
        for name in ("animation", "controls", "selection", "housekeeping")
    },
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()!r}")
    os.environ["TQDM_DISABLE"] = "1"
    for name in options.sections or SECTIONS:
        table = report.markdown(SECTIONS[name]())
        print(f"{name}\n{table}\n", flush=True)
        if options.write:
            report.store(name, table)
    if options.write:
        report.draw_chart()
