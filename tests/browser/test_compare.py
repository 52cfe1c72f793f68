import psutil
import pytest
from playwright.sync_api import expect

from pca_engine.embeddings.worker import warm
from tests.browser.driver import User
from tests.tables import as_csv, factors


@pytest.fixture(scope="module", autouse=True)
def compiled():
    warm("umap")


def running_a_long_job(arrive, seed):
    user = arrive()
    user.upload(("long.csv", as_csv(factors(60_000, 5, seed=seed))))
    user.go("Compare")
    user.control("compare").locator("button").click()
    expect(user.page.locator("[class*=st-key-preview] .scatterlayer .point").first).to_be_visible(
        timeout=120_000
    )
    return user


def test_a_lasso_lights_the_same_rows_in_every_panel(arrive):
    user = arrive("/compare?sample=iris")
    user.click("Compare", within="compare")
    assert "Trustworthiness" in user.text and "Believe" in user.text
    user.lasso("classical", -3.1, -1.3, -2.8, 2.9)
    for method in ("classical", "tsne", "umap"):
        drawn = user.points(method)
        lit = [
            row
            for row, opacity in zip(drawn["rows"], drawn["opacity"], strict=True)
            if opacity == 1
        ]
        assert sorted(lit) == list(range(50))
    assert "petal_length sets them apart most" in user.text
    user.go("Data")
    user.go("Export")
    assert "Neighbour recall" in user.download("Report")[1].decode()


def test_cancel_stops_the_worker(arrive, server):
    user = running_a_long_job(arrive, 1)
    workers = psutil.Process(server.process.pid).children()
    with user.rerun():
        user.control("cancel-0").locator("button").click()
    assert "Not computed yet." in user.text and "stopped unexpectedly" not in user.text
    assert psutil.wait_procs(workers, timeout=3)[0]


def test_a_killed_worker_gives_a_message_and_is_replaced(browser, server):
    user = running_a_long_job(lambda: User(browser, server.url).open(), 2)
    for worker in psutil.Process(server.process.pid).children():
        worker.kill()
    expect(user.page.get_by_text("The computation stopped unexpectedly").first).to_be_visible()
    assert "WorkerDied" in server.log
    user.open("/compare?sample=usarrests")
    user.click("Compare", within="compare")
    assert len(user.points("tsne")["rows"]) == len(user.points("umap")["rows"]) == 50
    user.context.close()


def test_work_on_a_page_can_be_cancelled(arrive):
    user = arrive()
    user.upload(("slow.csv", as_csv(factors(150_000, 9, rank=9, noise=2).round(3))))
    user.go("Outliers")
    user.control("fold-second_opinions").locator("summary").click()
    with user.rerun():
        user.control("cancel-step").locator("button").click()
    assert "Finding neighbours: cancelled." in user.text
