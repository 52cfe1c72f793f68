import pytest

from tests.browser.driver import BROWSER, Server, User, chromium
from tests.tables import needs


def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(needs(BROWSER))


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server():
    with Server() as started:
        yield started


@pytest.fixture
def arrive(browser, server):
    """Makes users. Afterwards: none asked an outside host, ran a script or met a fault."""
    users, logged = [], len(server.log)

    def arrive(address="/", url=server.url, **options):
        users.append(User(browser, url, **options))
        return users[-1].open(address)

    yield arrive
    for user in users:
        user.context.close()
        assert [
            url
            for url in user.requests
            if not url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:"))
        ] == []
        assert user.dialogs == []
    assert "Traceback" not in server.log[logged:], server.log[logged:]
