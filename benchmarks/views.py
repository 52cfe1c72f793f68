"""Each view through Chromium, from the click until it is drawn."""

from benchmarks.datasets import SHAPES, csv_file
from benchmarks.measuring import PeakMemory, heading, row, seconds, wait_until_idle
from tests.browser.driver import Server, User, chromium

VIEWS = {
    "Variables": ["both_scalings", "gaps"],
    "Variance": ["adequacy", "reconstruction"],
    "Biplot": ["loadings"],
    "3D": ["pairs"],
    "Components": ["annotations", "quality", "stability"],
    "Outliers": ["in_order", "second_opinions"],
    "Compare": [],
    "Export": ["figures"],
}
PATIENCE = 900


def walk(browser, shape):
    with Server() as server:
        wait_until_idle(server)
        user, file = User(browser, server.url).open(), csv_file(shape)
        user.patience = PATIENCE
        times = {"upload": seconds(lambda: user.upload(file))}
        if shape.endswith("names"):
            user.go("Biplot")
            user.choose("colour", "group")
        for page, folds in VIEWS.items():
            times[page] = seconds(lambda: user.go(page))  # noqa: B023
            for fold in folds:
                times[f"{page}: {fold}"] = seconds(lambda: user.toggle(fold))  # noqa: B023
                user.toggle(fold)
        user.context.close()
        assert "Traceback" not in server.log, server.log
    return times


def three_panels(browser):
    with Server() as server:
        wait_until_idle(server)
        user, file = User(browser, server.url).open(), csv_file("70000x784")
        user.patience = PATIENCE
        with PeakMemory(server) as peak:
            taken = seconds(
                lambda: (user.upload(file), user.go("Compare"), user.click("Compare", "compare"))
            )
        assert all(user.points(method)["rows"] for method in ("classical", "tsne", "umap"))
    print(
        f"\n70000x784, upload to three scored panels: {taken:.0f} s,",
        f"{peak.with_workers:.0f} MB with workers",
    )


def main(shapes):
    chosen = shapes or [*SHAPES, "100000x50-names"]
    with chromium() as browser:
        columns = [walk(browser, shape) for shape in chosen]
        heading("Browser: each view (s)", "view", *chosen)
        for view in columns[0]:
            row(view, *(column[view] for column in columns))
        if "70000x784" in chosen:
            three_panels(browser)
