import io
import struct
import zipfile
from xml.etree import ElementTree

import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from pca_engine import Project, View, analyze
from pca_engine.export.report import report_bytes
from tests.browser.test_dashboard import read
from tests.tables import HOSTILE, as_csv, factors, hostile

FRAME = factors(60).assign(kind=list("ab") * 30)
FILE = ("plots.csv", as_csv(FRAME, sep=";", decimal=","))


def changed_analysis(arrive):
    user = arrive()
    user.upload(FILE)
    user.go("Variables")
    user.choose("scale", "Pareto-scaled")
    user.go("Variance")
    user.type("components", 3)
    user.go("Biplot")
    user.choose("y", "PC3")
    return user


def test_every_download(arrive):
    user, expected = changed_analysis(arrive), analyze(FRAME, scale="pareto", components=3)
    user.go("Export")
    tables = zipfile.ZipFile(io.BytesIO(user.download("All tables (ZIP")[1]))
    assert_allclose(pd.read_csv(tables.open("loadings.csv"), index_col=0), expected.loadings)
    workbook = io.BytesIO(user.download("All tables (Excel)")[1])
    assert_allclose(
        pd.read_excel(workbook, "scores", index_col=0, engine="openpyxl"), expected.scores
    )
    scripts = zipfile.ZipFile(io.BytesIO(user.download("Python and R scripts")[1]))
    assert scripts.namelist() == ["reproduce.py", "reproduce.R"]
    name, report = user.download("Report")
    assert name == "plots_report.html" and b"Pareto-scaled" in report and b"PC3 (" in report
    user.click("Semicolons and decimal commas, for a Spanish Excel")
    assert_allclose(read(user.download("CSV"), sep=";", decimal=","), expected.eigenvalues)

    user.unfold("figures")
    user.type("title", "My <plot>")
    user.type("width", 500)
    icons = user.page.locator(".modebar-btn svg")
    assert min(icons.evaluate_all("all => all.map(icon => icon.getBBox().width)")) > 0
    name, image = user.download("Download as PNG")
    assert (name, struct.unpack(">II", image[16:24])) == ("plots_biplot.png", (1500, 1800))
    name, image = user.download("Download as SVG")
    assert name == "plots_biplot.svg" and "My <plot>" in ElementTree.fromstring(image).itertext()


def test_a_saved_analysis_reopens_in_a_new_browser(arrive):
    user = changed_analysis(arrive)
    drawn, saved = user.points("biplot"), user.download("Save analysis")

    later = arrive()
    later.unfold("other_ways")
    later.upload(saved, "saved")
    later.upload(FILE)
    later.go("Biplot")
    assert later.points("biplot") == drawn

    later.go("Data")
    later.upload(("next.csv", as_csv(FRAME[:20])))
    later.unfold("other_ways")
    later.upload(saved, "saved")
    later.click("Project into the saved model")
    assert_allclose(
        read(later.download("Download the projected rows")).iloc[:, :3],
        analyze(FRAME, scale="pareto", components=3).scores[:20],
        atol=1e-9,
    )
    later.click("Refit with the saved settings")
    expect(later.control("strip")).to_contain_text(
        "next.csv · 20 rows · 6 variables · Pareto-scaled"
    )


def test_the_report_opens_offline_with_text_as_text(arrive, tmp_path):
    project = Project(analyze(hostile()), View(title="<i>mine</i>", row_labels=True), "<b>.csv")
    (path := tmp_path / "report.html").write_bytes(report_bytes(project))
    user = arrive()
    user.requests.clear()
    user.page.goto(path.as_uri())
    expect(user.page.locator(".js-plotly-plot .modebar")).to_have_count(4)
    text = user.page.locator("body").inner_text()
    assert all(name in text for name in (*HOSTILE, "<b>.csv", "<i>mine</i>"))
    assert not user.page.locator("img, b, i, [data-title*=Cloud], [data-title*=Share]").count()
    assert user.requests == [path.as_uri()]
    assert user.download("SVG")[0] == "outliers.svg"
