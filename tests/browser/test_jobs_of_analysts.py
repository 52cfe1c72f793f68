"""Three jobs, from the upload to the answer."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_dashboard import read
from tests.tables import as_csv, factors


def test_a_survey(arrive):
    random = np.random.default_rng(0)
    traits = random.normal(size=(200, 2))
    answers = (
        (3 + np.repeat(traits, [5, 4], axis=1) + random.normal(0, 0.6, (200, 9))).round().clip(1, 5)
    )
    answers[[4, 50, 120], [0, 3, 7]] = 99
    frame = pd.DataFrame(answers.astype(int), columns=[f"q{n}" for n in range(1, 10)])
    user = arrive()
    user.upload(("survey.csv", as_csv(frame.assign(respondent_id=random.permutation(200) + 5_000))))
    user.click("Treat 99 as a gap")
    expect(user.control("strip")).to_contain_text("197 of 200 rows · 9 variables")
    user.go("Variance")
    user.unfold("adequacy")
    assert "Keep 2 components" in user.text and "(good: the variables share much)" in user.text
    user.go("Components")
    user.click("Varimax")
    assert "RC2 mostly measures" in user.text
    user.go("Export")
    scores = read(user.download("Your data with the scores"))
    assert list(scores.index[scores.RC1.isna()]) == [5, 51, 121]
    assert scores.RC1.corr(pd.Series(traits[:, 0], scores.index)) > 0.9
    assert scores.RC2.corr(pd.Series(traits[:, 1], scores.index)) > 0.9


def test_omics(arrive):
    random, samples = np.random.default_rng(1), [f"S{n}" for n in range(1, 25)]
    logs = random.normal(6, 1, (600, 1)) + random.normal(0, 0.2, (600, 24))
    logs[:150, 12:] += random.normal(0, 1.5, (150, 1))
    logs[:, 4] += random.normal(0, 0.6, 600)
    counts = pd.DataFrame(
        np.exp(logs).round(), pd.Index([f"g{n}" for n in range(600)], name="gene"), samples
    )
    counts.iloc[0, 0] = 0
    notes = pd.DataFrame(
        {"sample": samples, "batch": ["May"] * 12 + ["June"] * 12, "diet": ["low", "high"] * 12}
    )
    user = arrive()
    user.upload(("counts.tsv", counts.to_csv(sep="\t").encode()))
    user.click("Transpose")
    user.unfold("other_ways")
    user.upload(("notes.csv", as_csv(notes.sample(frac=1, random_state=0))), "annotations")
    user.go("Variables")
    user.unfold("transforms")
    user.choose("transform", "natural logarithm")
    assert "Set the log offset to 1" in user.text
    user.type("log_offset", 1)
    user.type("top_variables", 200)
    user.go("Components")
    user.unfold("annotations")
    assert "batch explains 9" in user.text and "% of PC1" in user.text
    user.go("Outliers")
    assert "Row S5:" in user.text
    user.click("Exclude this row")
    expect(user.control("strip")).to_contain_text("23 of 24 rows · 200 variables")
    assert len(user.points("before")["rows"]) == 24 and 4 not in user.points("after")["rows"]
    user.click("Undo the last change")
    expect(user.control("strip")).to_contain_text("· 24 rows")


def test_process_monitoring(arrive):
    log = factors(500, 8, noise=0.15).add_prefix("sensor_")
    log.insert(0, "time", pd.date_range("2024-03-01", periods=500, freq="h"))
    log.loc[450:, "sensor_m3"] += 2.5
    user = arrive()
    user.upload(("good.csv", as_csv(log[:400])))
    user.go("Outliers")
    user.unfold("new_rows")
    user.upload(("later.csv", as_csv(log[400:].drop(columns="sensor_m6"))), "new")
    assert "lacks numeric columns that the model needs: sensor_m6" in user.text
    user.upload(("later.csv", as_csv(log[400:])), "new")
    projected = read(user.download("Download the projected rows"))
    assert projected.q[50:].min() > projected.q[:50].max()
    user.click_point("new_rows", 76, projected.t2.iloc[75])
    expect(user.control("fold-new_rows")).to_contain_text(
        f"Row {projected.index[75]}: sensor_m3 makes"
    )
    user.go("Biplot")
    expect(user.plot("biplot").locator(".legend")).to_contain_text("new rows")
