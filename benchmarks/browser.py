"""Through Chromium, beside the tutorial app: first page, upload to biplot, a change of axis."""

import time
from statistics import median

from benchmarks.datasets import csv_file
from benchmarks.measuring import PeakMemory, heading, row, tutorial_server, wait_until_idle
from tests.browser.driver import Server, User, chromium

# Resolves when a plot with this vertical axis and number of points has been painted.
PAINTED = """([axis, fewest]) => new Promise(resolve => {
  const painted = () => requestAnimationFrame(() => requestAnimationFrame(resolve));
  const look = () => [...document.querySelectorAll(".js-plotly-plot")].some(plot =>
    plot.querySelector(".ytitle")?.textContent.startsWith(axis) && plot.querySelector(".modebar")
    && plot._fullData.reduce((sum, trace) => sum + (trace.x?.length ?? 0), 0) >= fewest
  ) ? painted() : setTimeout(look, 5);
  look();
})"""


def until(user, condition):
    """Playwright's own waits look only twice a second."""
    user.page.wait_for_function(condition, polling=10, timeout=300_000)


def first_page(make, browser):
    user, started = User(browser, ""), time.perf_counter()
    with make() as server:
        user.page.goto(server.url, wait_until="commit")
        until(user, "document.querySelector('input[type=file]')")
        taken = time.perf_counter() - started
        user.context.close()
    return taken


def upload_and_turn(user, shape, seed, ours):
    file, fewest = csv_file(f"{shape}-{seed}"), min(int(shape.split("x")[0]), 5_000)
    user.open()
    user.page.wait_for_timeout(500)
    started = time.perf_counter()
    user.page.locator("input[type=file]").set_input_files(file)
    if ours:
        until(user, f"document.querySelector('.st-key-strip').textContent.includes('{file.name}')")
        user.page.get_by_test_id("stTopNavLink").get_by_text("Biplot").last.dispatch_event("click")
    user.page.evaluate(PAINTED, ["PC2", fewest])
    uploaded, turns = time.perf_counter() - started, []
    for axis in ("PC3", "PC4", "PC2"):
        user.page.wait_for_timeout(1_000)
        user.control("y").locator("input").click(timeout=300_000)
        option = user.page.get_by_role("option", name=axis, exact=True)
        option.hover(timeout=300_000)
        started = time.perf_counter()
        option.dispatch_event("click")
        user.page.evaluate(PAINTED, [axis, fewest])
        turns.append(time.perf_counter() - started)
    user.context.close()
    return uploaded, median(turns)


def measured(make, browser, shape):
    """Each upload is another file, so that no cache helps. Memory is that of the first."""
    with make() as server:
        wait_until_idle(server)
        with PeakMemory(server) as peak:
            runs = [upload_and_turn(User(browser, server.url), shape, 1, make is Server)]
        runs += [
            upload_and_turn(User(browser, server.url), shape, seed, make is Server)
            for seed in (2, 3)
        ]
    return *map(median, zip(*runs, strict=True)), peak


def main(shapes):
    with chromium() as browser:
        heading("Browser, beside the tutorial app", "measure", "ours (s)", "tutorial (s)", "faster")
        servers = Server, tutorial_server, lambda: tutorial_server("empty_app.py")
        runs = [[first_page(make, browser) for make in servers] for _ in range(5)]
        own, other, empty = map(median, zip(*runs, strict=True))
        row("start to first page", own, other, f"{other / own:.1f}×")
        row("the same, for an empty Streamlit app", empty, other, f"{other / empty:.1f}×")
        for shape in shapes or ("150x4", "100000x50", "1000000x20"):
            (*ours, peak), (*theirs, their_peak) = (
                measured(make, browser, shape) for make in (Server, tutorial_server)
            )
            for what, own, other in zip(
                ("upload to biplot", "change an axis"), ours, theirs, strict=True
            ):
                row(f"{what}, {shape}", own, other, f"{other / own:.1f}×")
            row(
                f"peak memory, {shape}",
                f"{peak.alone:.0f} MB ({peak.with_workers:.0f} with workers)",
                f"{their_peak.alone:.0f} MB",
                "",
            )
