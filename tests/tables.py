"""Small tables with known structure, and other things that several tests need."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest

HOSTILE = [
    "=1+1",
    "<img src=x onerror=alert(1)>",
    "$x$",
    "%{y}",
    '"); system("x',
    "![](http://example.invalid/a.png)",
    "`a` **b** www.example.invalid",
    "</script><b>ñ\\",
]


def factors(rows=120, columns=6, rank=2, noise=0.4, seed=0):
    random = np.random.default_rng(seed)
    signal = random.normal(size=(rows, rank)) @ random.normal(size=(rank, columns))
    values = signal + noise * random.normal(size=(rows, columns))
    return pd.DataFrame(values, columns=[f"m{at}" for at in range(columns)])


def hostile():
    frame = factors(32, len(HOSTILE)).round(4).set_axis(HOSTILE, axis=1)
    frame.insert(0, "name", [f"{HOSTILE[at % 8]} {at}" for at in range(32)])
    return frame.assign(**{"@group<b>": HOSTILE * 4})


def as_csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def said(messages):
    return " ".join(map(str, messages))


def needs(program):
    """Skips where the program is missing, except in CI, which installs it."""
    missing = not (program and shutil.which(program)) and not os.environ.get("CI")
    return pytest.mark.skipif(missing, reason=f"{program or 'Chromium'} is not on the PATH")
