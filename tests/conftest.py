import pytest
from hypothesis import settings

from pca_engine import analyze, load_sample
from pca_engine.language import set_language

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    set_language("en")


@pytest.fixture
def iris():
    return analyze(load_sample("iris"))


@pytest.fixture
def wine():
    return analyze(load_sample("wine"))
