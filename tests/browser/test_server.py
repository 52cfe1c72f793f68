"""The server as an administrator meets it: installed, behind nginx, full, left and stopped."""

import base64
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from pca_workbench.cli import main
from tests.browser.driver import ROOT, Server, free_port
from tests.browser.test_dashboard import read
from tests.tables import as_csv, factors, needs

LOGIN = {"username": "class", "password": "eigen"}


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return result


def test_it_listens_on_loopback_only_and_stops_leaving_no_worker():
    with Server([sys.executable, "-m", "streamlit", "run", "app.py", "--server.port"]) as server:
        process = psutil.Process(server.process.pid)
        assert {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"} == {
            "127.0.0.1"
        }
        assert main(["--port", str(server.port), "health"]) == 0
        assert eventually(lambda: len(process.children()) == 2)
        workers = process.children()
    assert not any(worker.is_running() for worker in workers)
    assert main(["--port", str(server.port), "health"]) == 1


def test_the_wheel_serves_the_whole_dashboard_outside_the_checkout(arrive, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    marked = tmp_path / "installed/pca_engine/sample_data/iris.csv"
    marked.write_text(marked.read_text().replace("petal_width", "from_the_wheel"))
    with Server(folder=tmp_path, PYTHONPATH=str(tmp_path / "installed")) as server:
        assert "from_the_wheel" in arrive("/components", server.url).text
        assert "Pregunta" in arrive("/learn?lang=es", server.url).text
        assert "Report (HTML)" in arrive("/export?sample=digits", server.url).text


def test_a_full_server_refuses_a_large_upload_and_takes_a_small_one(arrive):
    with Server(PCA_MEMORY_MB="100") as server:
        user = arrive("/", server.url)
        user.upload(("large.csv", as_csv(factors(60_000, 10).round(2))))
        assert "The server has no room for this table now" in user.text
        user.upload(("small.csv", as_csv(factors())))
        assert "small.csv: 120 rows" in user.text


@pytest.mark.parametrize("then", ["leaves", "opens a sample"])
def test_an_upload_is_released(arrive, then):
    with Server(PCA_LEAVE_SECONDS="1") as server:
        memory, user = psutil.Process(server.process.pid).memory_info, arrive("/", server.url)
        before = memory().rss
        rows = b"1.5,2.5,3,4\n2.5,1.5,7,1\n0,5,2,2\n" * 1_000_000
        user.upload(("large.csv", b"a,b,c,d\n" + rows))
        for title in ("Biplot", "Export", "Data"):
            user.go(title)
        assert memory().rss - before > 200e6
        if then == "leaves":
            user.context.close()
        else:
            user.click("Wine")
        assert eventually(lambda: memory().rss - before < 80e6), memory().rss - before


@pytest.fixture
def proxy():
    """The shipped configuration, with loopback addresses in place of Compose's."""
    options = {"path": "/pca", "STREAMLIT_SERVER_BASE_URL_PATH": "pca"}
    with Server(**options) as one, Server(**options) as two, tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        folder.chmod(0o755)
        digest = base64.b64encode(hashlib.sha1(LOGIN["password"].encode()).digest()).decode()
        (folder / "htpasswd").write_text(f"{LOGIN['username']}:{{SHA}}{digest}\n")
        site = (ROOT / "deploy/nginx.conf").read_text()
        site = site.replace(
            "server app:8501;", f"server 127.0.0.1:{one.port}; server 127.0.0.1:{two.port};"
        )
        site = site.replace("listen 8080", f"listen 127.0.0.1:{port}").replace("/etc/nginx", name)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {name}/{kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            f"daemon off; pid {name}/pid; error_log {name}/log warn; events {{}}"
            f"http {{ {temporary}\n{site} }}"
        )
        nginx = subprocess.Popen(["nginx", "-e", f"{name}/log", "-c", f"{name}/nginx.conf"])
        try:
            assert eventually(lambda: os.path.exists(f"{name}/pid"))
            yield port, (one, two), folder / "log"
        finally:
            nginx.terminate()
            nginx.wait()


@needs("nginx")
def test_behind_nginx(arrive, proxy):
    port, replicas, log = proxy
    upgrade = {
        "Upgrade": "websocket",
        "Connection": "Upgrade",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "A" * 22 + "==",
    }
    password = {
        "Authorization": "Basic " + base64.b64encode(":".join(LOGIN.values()).encode()).decode()
    }

    def status(path, headers):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    for path in ("/", "/pca", "/pca/", "/pca/biplot", "/pca/_stcore/health", "/pca/media/x.csv"):
        assert status(path, {}) == 401
    assert status("/pca/_stcore/stream", upgrade) == 401
    assert status("/pca/_stcore/stream", upgrade | password) == 101

    def serving(server):
        return any(
            c.status == "ESTABLISHED" for c in psutil.Process(server.process.pid).net_connections()
        )

    for visitor in range(14):
        user = arrive("/", f"http://127.0.0.1:{port}", http_credentials=LOGIN)
        user.upload(("big.csv", as_csv(factors(12_000, seed=visitor))))
        user.go("Export")
        assert len(read(user.download("Your data with the scores"))) == 12_000
        if visitor and all(map(serving, replicas)):
            break
    assert all(map(serving, replicas))
    assert "/pca/export" in user.page.url and "temporary file" not in log.read_text()
