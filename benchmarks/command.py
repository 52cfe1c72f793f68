"""`pca-workbench analyze` as a whole process, beside a pandas and scikit-learn script."""

import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.datasets import SHAPES, csv_file
from benchmarks.measuring import heading, row

SCRIPT = """
import sys
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
PCA().fit_transform(StandardScaler().fit_transform(pd.read_csv(sys.argv[1]).select_dtypes("number")))
"""
ANALYZE = ["-m", "pca_workbench", "analyze"]
# A child starts out with its parent's peak memory, so a small process in between measures.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def run(*arguments):
    """Seconds, and peak megabytes."""
    return tuple(
        map(float, subprocess.check_output([sys.executable, "-c", LAUNCHER, *arguments]).split())
    )


def main(shapes):
    heading(
        "Command line",
        "table",
        "ours (s)",
        "script (s)",
        "faster",
        "ours (MB)",
        "script (MB)",
        "--json (s)",
        "--out --report (s)",
    )
    for shape in shapes or SHAPES:
        file = csv_file(shape)
        runs = [
            (*run(*ANALYZE, file), *run("-c", SCRIPT, file))
            for _ in range(1 if shape == "5000x5000" else 5)
        ]
        ours, our_memory, theirs, their_memory = map(median, zip(*runs, strict=True))
        with tempfile.TemporaryDirectory() as folder:
            more = [
                run(*ANALYZE, file, *flags)[0]
                for flags in (["--json"], ["--out", folder, "--report"])
            ]
        row(
            shape,
            ours,
            theirs,
            f"{theirs / ours:.1f}×",
            round(our_memory),
            round(their_memory),
            *more,
        )
