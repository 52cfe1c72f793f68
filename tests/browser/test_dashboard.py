import io

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from sklearn.decomposition import PCA

from pca_workbench.shell import PAGES
from tests.browser.driver import Server
from tests.tables import HOSTILE, as_csv, factors, hostile


def read(download, **options):
    return pd.read_csv(io.BytesIO(download[1]), index_col=0, **options)


def test_from_an_upload_through_every_page_to_the_scores(arrive):
    frame, user = factors(90).assign(site=list("abc") * 30), arrive()
    user.upload(("field.csv", as_csv(frame)))
    user.go("Variables")
    with user.rerun():
        user.control("variables").get_by_role("button", name="m5").last.click()
    user.choose("scale", "centred only")
    for title in PAGES.values():
        user.go(title)
        expect(user.control("strip")).to_contain_text(
            "field.csv · 90 rows · 5 variables · centred only"
        )
    expected = PCA(2).fit_transform(frame.iloc[:, :5])

    user.go("Biplot")
    user.lasso("biplot", 0.2, 2.5, -1, 1)
    chosen = np.flatnonzero((abs(expected[:, 0] - 1.35) < 1.15) & (abs(expected[:, 1]) < 1)) + 1
    assert list(read(user.download("Download these rows")).index) == list(chosen)
    user.page.get_by_role("button", name="Save as a group").click()
    user.click("Save")
    user.go("Export")
    scores = read(user.download("Your data with the scores"))
    assert_allclose(scores[["PC1", "PC2"]], expected, atol=1e-9)
    assert list(scores.index[scores["selection"] == 1]) == list(chosen)


def test_a_deep_link_opens_on_a_server_that_has_just_started(arrive):
    with Server() as fresh:
        user = arrive("/biplot?sample=iris", fresh.url)
        assert "95.8%" in user.text and len(user.points("biplot")["rows"]) == 150


def test_a_click_selects_and_a_lasso_takes_rows_that_are_not_drawn(arrive):
    frame, user = factors(30_000, 4), arrive()
    user.upload(("many.csv", as_csv(frame)))
    user.click("Show the biplot")
    user.lasso("biplot", 0, 3, -2, 2)
    selected = read(user.download("Download these rows"))
    assert len(selected) > 10_000 and selected.PC1.between(-0.05, 3.05).all()
    user.open("/biplot?sample=usarrests")
    drawn = user.points("biplot")
    at = drawn["rows"].index(8)
    user.click_point("biplot", drawn["x"][at], drawn["y"][at])
    expect(user.control("selection")).to_contain_text("Florida")


def test_a_bad_file_is_explained_and_the_table_stays(arrive):
    user = arrive("/?sample=wine")
    user.upload(("words.csv", b"a,b\nx,y\nz,w\n"))
    assert "words.csv was not loaded. PCA needs at least two numeric columns" in user.text
    user.click("Keep the earlier table")
    user.go("Variables")
    user.click("None")
    assert "at least two numeric columns" in user.text
    user.click("Undo the last change")
    expect(user.control("strip")).to_contain_text("wine.csv · 178 rows · 13 variables")


def test_a_spanish_export_is_read_and_a_guess_overruled(arrive):
    lines = ["Padrón;;;", "Municipio;Población;Altitud;Tasa"]
    lines += [f"Añora {n};{n}.{n}50;{900 - n * n};0,{n * 7 % 10}5" for n in range(1, 9)]
    user = arrive(locale="es-MX")
    user.upload(("padrón.csv", "\r\n".join(lines).encode("cp1252")))
    assert "Añora 2\t2250\t896\t0,45" in user.text and "separador de miles" in user.text
    user.click("Punto decimal: 1,234 son miles")
    assert "Añora 2\t2,25\t896\t0,45" in user.text
    user.unfold("reading_controls")
    assert "Padrón;;;" in user.text
    user.type("gap_codes", "896")
    assert "Añora 2\t2,25\t\t0,45" in user.text


def test_switching_language_changes_no_setting_and_the_link_carries_all(arrive):
    user = arrive("/variables?sample=wine")
    user.choose("scale", "Pareto-scaled")
    user.choose("convention", "FactoMineR, ade4: n")
    user.click("ES")
    user.unfold("gaps")
    expect(user.control("scale").locator("input")).to_have_value("con escalado de Pareto")
    user.go("Biplot")
    user.choose("y", "PC3")
    user.choose("outline", "Envolvente convexa")
    before = user.points("biplot")
    user.click("EN")
    user.unfold("loadings")
    user.click("ES")
    assert user.points("biplot") == before
    colleague = arrive(user.page.url.removeprefix(user.url))
    assert (
        colleague.points("biplot") == before and "envolvente convexa de su grupo" in colleague.text
    )


def test_an_upload_reaches_no_link_log_or_other_user(arrive, server):
    owner = arrive()
    owner.upload(("secret.csv", as_csv(factors().add_prefix("private_"))))
    owner.go("Variables")
    owner.choose("scale", "centred only")
    assert owner.page.url == f"{owner.url}/variables?lang=en"
    other = arrive("/variables?lang=en")
    assert not any(word in other.text + server.log for word in ("secret", "private_"))


def test_users_text_stays_text_on_every_page(arrive):
    user = arrive()
    user.upload(("<b>$x$.csv", as_csv(hostile())))
    for title in list(PAGES.values())[:-1]:
        user.go(title)
        assert (
            not user.page.get_by_test_id("stMain")
            .locator("img, b, .katex, a[href*=invalid]")
            .count()
        )
    user.go("Components")
    assert all(name in user.text for name in HOSTILE)
    user.go("Biplot")
    labels = user.plot("biplot").locator(".annotation-text").all_text_contents()
    assert {"=1+1", "$x$", "%{y}", '"); system("x'} <= set(labels)
    drawn = user.points("biplot")
    for row in (1, 3):
        at = drawn["rows"].index(row)
        user.page.mouse.move(*user.pixel("biplot", drawn["x"][at], drawn["y"][at]))
        expect(user.plot("biplot").locator(".hovertext")).to_contain_text(f"{HOSTILE[row]} {row}")


def test_a_lesson_slider_moves_without_the_server(arrive):
    user = arrive("/learn?lesson=rotation")
    runs, caption = user.page.evaluate("window.runs"), user.plot("line").locator(".annotation-text")
    expect(caption).to_contain_text("Variance 7.69")
    user.plot("line").locator(".slider-rail-touch-rect").click(
        position={"x": 3, "y": 8}, force=True
    )
    expect(caption).to_have_text("Variance 25.00 + residual 10.00 = 35.00")
    assert user.page.evaluate("window.runs") == runs


def test_a_control_shows_its_value_on_each_page_that_has_it(arrive):
    user = arrive("/biplot?sample=penguins")
    user.choose("y", "PC4")
    for title, names in [
        ("3D", ["y", "colour"]),
        ("Components", ["y"]),
        ("Biplot", ["y", "colour"]),
        ("Compare", ["colour"]),
    ]:
        user.go(title)
        for name in names:
            wanted = {"y": "PC4", "colour": "species"}[name]
            expect(user.control(name).locator("input")).to_have_value(wanted, timeout=3_000)
