import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from pca_engine import analyze
from pca_engine.cache import Cache
from tests.tables import factors


def test_one_changed_cell_of_a_large_table_is_noticed():
    frame = factors(60_000, 10)
    before = analyze(frame).fit.eigenvalues
    frame.iloc[31_234, 4] += 50
    assert not np.array_equal(analyze(frame).fit.eigenvalues, before)


def test_a_new_k_or_rotation_never_refits(wine):
    assert wine.changed(components=5, rotation="varimax", perplexity=5).fit is wine.fit
    assert wine.changed(scale="center").cleaned is wine.cleaned


def test_the_cache_is_bounded_in_bytes_and_forgets_a_file():
    cache = Cache(1_000_000)
    for file in range(10):
        cache.get((file,), lambda: np.zeros(40_000))
    assert [file for file in range(10) if cache.peek((file,)) is not None] == [7, 8, 9]
    cache.forget(8)
    assert cache.peek((8,)) is None and 640_000 < cache.used < 700_000


def test_simultaneous_requests_compute_once():
    cache, calls = Cache(), []

    def compute():
        calls.append(time.sleep(0.05))
        return "done"

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: cache.get(("key",), compute), range(8))) == {"done"}
    assert len(calls) == 1
