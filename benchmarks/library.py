"""Each feature from Python, on a table that has just been fitted; and the reader's own targets."""

from statistics import median

from benchmarks.command import ANALYZE, run
from benchmarks.datasets import SHAPES, csv_file
from benchmarks.measuring import heading, row, seconds
from pca_engine import Project, UserError, View, analyze, biplot, read_table
from pca_engine.cache import RESULTS
from pca_engine.export.report import report_bytes
from pca_engine.export.results import beside_data
from pca_engine.export.spreadsheets import csv_bytes
from pca_engine.figures.variables import correlation_heatmap

FEATURES = {
    "parallel analysis": lambda a: a.parallel,
    "biplot": biplot,
    "checks": lambda a: a.checks,
    "correlation heatmap": correlation_heatmap,
    "other scaling": lambda a: a.changed(scale="center").fit,
    "KMO and Bartlett": lambda a: a.adequacy,
    "varimax": lambda a: a.changed(rotation="varimax").rotated,
    "v-tests": lambda a: a.category_v_tests,
    "bootstrap": lambda a: a.intervals,
    "k-means": lambda a: a.clusters(4),
    "Ward": lambda a: a.clusters(4, "ward"),
    "T² and Q": lambda a: a.row_distances,
    "local outlier factor": lambda a: a.local_outlier_factor,
    "Rosner": lambda a: a.unusual_values,
    "robust PCA": lambda a: a.changed(method="robust").fit,
    "pursuit": lambda a: a.changed(method="pcp").fit,
    "sparse PCA": lambda a: a.changed(method="sparse").fit,
    "LDA": lambda a: a.changed(method="lda").fit,
    "data with scores, as CSV": lambda a: csv_bytes(beside_data(Project(a))),
    "report": lambda a: report_bytes(Project(a)),
}


def cold(work):
    RESULTS.forget()
    return seconds(work)


def features(shape):
    file = csv_file(shape)
    times, analysis = [cold(lambda: analyze(file))], analyze(file)
    for feature in FEATURES.values():
        try:
            times.append(seconds(lambda: feature(analysis)))  # noqa: B023
        except UserError:
            times.append("–")
    return times


def main(shapes):
    shapes = shapes or SHAPES
    features("200x5")  # loads the libraries
    heading("Python (s; – is declined with a reason)", "feature", *shapes)
    for name, *times in zip(["read and fit", *FEATURES], *map(features, shapes), strict=True):
        row(name, *times)

    heading("Reading and other targets", "measure", "result")
    files = [csv_file(name) for name in ("100000x50", "100000x50-spanish", "1000000x50")]
    clean, spanish, tenfold = (
        median(cold(lambda f=file: read_table(f)) for _ in range(5)) for file in files
    )
    row(
        "100000x50 with semicolons and decimal commas",
        f"{spanish:.2f} s, {spanish / clean:.2f}× the clean file",
    )
    idle, small, large = (
        run(*ANALYZE, file)[1] for file in (csv_file("150x4"), files[0], files[2])
    )
    row(
        "ten times the rows",
        f"{tenfold / clean:.1f}× the time, {(large - idle) / (small - idle):.1f}× the memory",
    )
    row(
        "read, impute 5% gaps and fit 100000x50",
        f"{cold(lambda: analyze(csv_file('100000x50-gaps'))):.2f} s",
    )
    named = analyze(csv_file("100000x50-names"))
    row(
        "biplot coloured by 50,000 names",
        f"{seconds(lambda: biplot(named, View(colour='group'))):.2f} s",
    )
    whole = cold(lambda: report_bytes(Project(analyze(files[0]))))
    row(
        "from the file to the report, 100000x50",
        f"{whole:.2f} s, {len(report_bytes(Project(analyze(files[0])))) / 1e6:.1f} MB",
    )
