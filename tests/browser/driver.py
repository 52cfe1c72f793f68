"""Starts a server on loopback and drives it in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BROWSER = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-quic", "--no-first-run"),
]
expect.set_options(timeout=30_000)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`command` is completed with the port."""

    def __init__(self, command=None, path="", folder=ROOT, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{path}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        command = command or [sys.executable, "-m", "pca_workbench", "--port"]
        self.process = subprocess.Popen(
            [*command, str(self.port)],
            cwd=folder,
            env=os.environ | environment,
            stdout=self._log,
            stderr=self._log,
        )

    def __enter__(self):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        for _ in range(6_000):
            try:
                opener.open(f"{self.url}/_stcore/health").close()
                return self
            except OSError:
                assert self.process.poll() is None, self.log
                time.sleep(0.01)
        raise TimeoutError(self.log)

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)

    @property
    def log(self):
        return os.pread(self._log.fileno(), 10**7, 0).decode()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        yield browser
        browser.close()


# Counts the ended runs of the page's script. A quick run never shows in the page itself, so this
# looks in the server's messages for field 6, "script finished", unless it is 2, "cut short".
_WATCH = """
window.runs = 0;
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    this.addEventListener("message", ({data}) => {
      const bytes = new Uint8Array(data);
      let at = 0;
      while (bytes.length < 127 && at < bytes.length && (bytes[at] & 7) === 2) {
        at += bytes[at] & 128 ? 3 + bytes[at + 2] : 2 + bytes[at + 1];
      }
      if (bytes[at] === 6 << 3 && bytes[at + 1] !== 2) setTimeout(() => window.runs++, 60);
    });
  }
};
"""
_SETTLED = """runs => window.runs > runs
  && document.querySelector("[data-test-script-state=notRunning]")
  && !document.querySelector("[data-testid=stSkeleton], [data-stale=true], .chart[aria-busy=true]")
  && !document.querySelector("[class*=st-key-chart-]:not(:has(.chart))")"""


class User:
    patience = 120  # seconds that a run of the page may take

    def __init__(self, browser, url, **options):
        options.setdefault("viewport", {"width": 1280, "height": 720})
        options.setdefault("locale", "en-US")
        self.context = browser.new_context(**options)
        self.url, self.page = url, self.context.new_page()
        self.requests, self.dialogs = [], []
        self.page.set_default_timeout(30_000)
        self.page.add_init_script(_WATCH)
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on(
            "dialog", lambda dialog: (self.dialogs.append(dialog.message), dialog.dismiss())
        )

    def open(self, address="/"):
        self.page.goto(self.url + address)
        self.page.wait_for_function(_SETTLED, arg=0)
        return self

    @contextmanager
    def rerun(self):
        runs = self.page.evaluate("window.runs")
        yield
        self.page.wait_for_function(_SETTLED, arg=runs, timeout=1000 * self.patience)

    def control(self, name):
        return self.page.locator(f".st-key-{name}, .st-key-{name}-en, .st-key-{name}-es").first

    def go(self, title):
        with self.rerun():
            self.page.get_by_test_id("stTopNavLink").get_by_text(title, exact=True).last.click()

    def click(self, text, within=None):
        with self.rerun():
            (self.control(within) if within else self.page).get_by_text(text, exact=True).locator(
                "visible=true"
            ).last.click()

    def toggle(self, name):
        with self.rerun():
            self.control(f"fold-{name}").locator("summary").first.dispatch_event("click")

    def unfold(self, name):
        if not self.control(f"fold-{name}").locator("details").first.evaluate("e => e.open"):
            self.toggle(name)
            self.page.wait_for_timeout(600)  # the fold slides open, which would close a menu

    def choose(self, name, option):
        self.control(name).evaluate("e => e.scrollIntoView({block: 'center'})")
        self.page.wait_for_timeout(100)
        self.control(name).locator("input").click()
        self.control(name).locator("input").fill(option)
        with self.rerun():
            self.page.get_by_role("option", name=option, exact=True).click()
        self.page.keyboard.press("Escape")

    def type(self, name, text):
        field = self.control(name).locator("input, textarea")
        field.fill(str(text))
        with self.rerun():
            field.blur()

    def upload(self, file, name="upload"):
        """`file` is a path, or a name and bytes."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
        box = self.page.locator(f"[class*=st-key-{name}-] input[type=file]")
        before = box.element_handle()
        with self.rerun():
            box.set_input_files(file)
            self.page.wait_for_function(
                "e => !e.isConnected", arg=before, timeout=1000 * self.patience
            )

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).last.click()
        return started.value.suggested_filename, Path(started.value.path()).read_bytes()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    def plot(self, name):
        return self.control(f"chart-{name}").locator(".js-plotly-plot")

    def points(self, name):
        """The first trace of a chart: rows, places and opacities."""
        return self.plot(name).evaluate(
            """plot => {
              const {customdata, x, y, marker: {opacity}} = plot._fullData[0];
              const shades = opacity.length ? [...opacity] : opacity;
              return {rows: [...customdata], x: [...x], y: [...y], opacity: shades};
            }"""
        )

    def pixel(self, name, x, y):
        self.plot(name).scroll_into_view_if_needed()
        return self.plot(name).evaluate(
            """(plot, [x, y]) => {
              const box = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
              return [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)];
            }""",
            [x, y],
        )

    def lasso(self, name, left, right, low, high):
        corners = [(left, low), (right, low), (right, high), (left, high), (left, low)]
        first, *rest = (self.pixel(name, *corner) for corner in corners)
        with self.rerun():
            self.page.mouse.move(*first)
            self.page.mouse.down()
            for corner in rest:
                self.page.mouse.move(*corner, steps=4)
            self.page.mouse.up()

    def click_point(self, name, x, y):
        place = self.pixel(name, x, y)
        self.page.mouse.move(*place, steps=3)
        self.page.wait_for_timeout(200)
        with self.rerun():
            self.page.mouse.click(*place)
