"""python -m benchmarks [PART [INPUT ...]]: prints Markdown tables. With no part, runs them all."""

import compileall
import subprocess
import sys
from importlib import import_module

PARTS = ("command", "library", "browser", "views", "embeddings", "load")

for package in ("pca_engine", "pca_workbench"):
    compileall.compile_dir(package, quiet=1)  # as an installation does
if len(sys.argv) == 1:
    for part in PARTS:
        subprocess.run([sys.executable, "-m", "benchmarks", part], check=True)
elif sys.argv[1] in PARTS:
    import_module(f"benchmarks.{sys.argv[1]}").main(sys.argv[2:])
else:
    sys.exit(f"The parts are: {', '.join(PARTS)}")
