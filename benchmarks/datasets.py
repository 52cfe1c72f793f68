"""Inputs for the benchmarks, generated once into a scratch folder."""

import gzip
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

FOLDER = Path(os.environ.get("PCA_BENCHMARK_DATA", Path(tempfile.gettempdir(), "pca-benchmarks")))
FASHION = Path("/usr/share/datasets/fashion-mnist")
SHAPES = ["150x4", "100000x50", "1000000x20", "100x20000", "70000x784", "5000x5000"]


def fashion(rows):
    """Images and labels from Debian's dataset-fashion-mnist."""

    def load(kind, offset):
        files = (FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k"))
        return np.concatenate(
            [np.frombuffer(gzip.decompress(f.read_bytes()), "B", -1, offset) for f in files]
        )

    return load("images-idx3", 16).reshape(-1, 784)[:rows], load("labels-idx1", 8)[:rows]


def factor_table(rows, columns, seed=1):
    """Five factors, noise, three groups, and columns in different units."""
    random = np.random.default_rng(seed)
    group = random.integers(3, size=rows)
    factors = random.normal(size=(rows, 5)) + random.normal(size=(3, 5))[group] * 1.5
    values = factors @ random.normal(size=(5, columns)) + random.normal(size=(rows, columns)) * 1.5
    values = (values * random.uniform(0.5, 3, columns) + random.uniform(0, 50, columns)).round(4)
    frame = pd.DataFrame(values, columns=[f"v{at + 1}" for at in range(columns)])
    return pd.concat([frame, pd.Series(np.array(list("ABC"))[group], name="group")], axis=1)


def csv_file(shape):
    """A shape such as 100000x50, with an optional -spanish, -gaps, -names or -SEED."""
    path = FOLDER / f"{shape}.csv"
    if path.exists():
        return path
    FOLDER.mkdir(exist_ok=True, parents=True)
    size, _, variant = shape.partition("-")
    rows, columns = map(int, size.split("x"))
    if columns == 784:
        images, labels = fashion(rows)
        frame = pd.DataFrame(images, columns=[f"p{at}" for at in range(784)])
        frame = pd.concat([frame, pd.Series([f"kind {n}" for n in labels], name="group")], axis=1)
    else:
        frame = factor_table(rows, columns, int(variant) if variant.isdigit() else 1)
    if variant == "gaps":
        frame.iloc[:, :-1] = frame.iloc[:, :-1].mask(
            np.random.default_rng(2).random((rows, columns)) < 0.05
        )
    if variant == "names":
        frame["group"] = [f"customer {at % 50_000}" for at in range(rows)]
    options = pyarrow.csv.WriteOptions(quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), path, options)
    if variant == "spanish":
        path.write_bytes(path.read_bytes().replace(b",", b";").replace(b".", b","))
    return path
