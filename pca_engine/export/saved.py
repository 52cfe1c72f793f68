"""`analysis.json`: settings, view and fitted model as plain, versioned JSON, without the rows."""

import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pca_engine import __version__
from pca_engine.analysis import Analysis
from pca_engine.analysis.projection import FrozenModel, Projection
from pca_engine.diagnostics.distances import Limits
from pca_engine.embeddings.request import LAYOUTS, Layout
from pca_engine.export.project import Project
from pca_engine.figures.view import View
from pca_engine.methods.fit import Fit
from pca_engine.prepare.imputation import Imputer
from pca_engine.prepare.scaling import Recipe
from pca_engine.problems import Notice, UserError
from pca_engine.settings import Reading, Settings
from pca_engine.tables.source import read_file

FORMAT, VERSION = "pca-workbench-analysis", 1


@dataclass(frozen=True)
class Saved:
    name: str
    digest: str
    settings: Settings
    read_as: Reading
    view: View
    selections: dict[str, list[int]]
    annotated: bool
    embeddings: tuple[Layout, ...]
    model: FrozenModel

    def for_file(self, digest: str) -> tuple[Saved, list[Notice]]:
        """For another file: the same variables, without choices that name particular rows."""
        if digest == self.digest:
            return self, []
        rows, columns = self.settings.rows, self.settings.columns
        settings = self.settings.changed(exclude_rows=(), supplementary_rows=())
        if columns.variables is None and not self.settings.cleaning.top_variables:
            settings = settings.changed(variables=self.model.recipe.inputs)
        notices = [
            Notice("This is not the file that the analysis was saved with, so it was refitted.")
        ]
        if rows.exclude_rows or rows.supplementary_rows or self.selections:
            notices.append(
                Notice("Excluded, supplementary and selected rows were not carried over.")
            )
        return replace(self, settings=settings, selections={}), notices

    def project(self, data: Any) -> Projection:
        return self.model.project(data, self.read_as)


def _model_as_json(analysis: Analysis) -> dict[str, Any]:
    model = analysis.model
    recipe, fit = model.recipe, model.fit
    return {
        "inputs": recipe.inputs,
        "variables": recipe.variables,
        "imputer": recipe.imputer and vars(recipe.imputer),
        "center": recipe.center,
        "scale": recipe.scale,
        "components": model.names,
        "eigenvalues": fit.eigenvalues,
        "eigenvectors": fit.vectors,
        "total_variance": fit.total_variance,
        "offset": np.broadcast_to(fit.offset, recipe.center.shape),
        "limits": model.limits and vars(model.limits),
    }


def saved_bytes(project: Project) -> bytes:
    analysis = project.analysis
    document = {
        "format": FORMAT,
        "version": VERSION,
        "written_by": __version__,
        "file": {
            "name": project.name,
            "digest": analysis.table.key[0],
            "annotated": project.annotated,
        },
        "settings": asdict(analysis.settings),
        "read_as": asdict(analysis.table.reading),
        "view": asdict(project.view),
        "selections": project.selections,
        "embeddings": {found.method: found.parameters for found in project.embeddings},
        "model": _model_as_json(analysis),
    }
    return json.dumps(
        document, ensure_ascii=False, allow_nan=False, default=np.ndarray.tolist
    ).encode()


def load_saved(origin: bytes | str | os.PathLike[str]) -> Saved:
    data = origin if isinstance(origin, bytes) else read_file(Path(origin))
    try:
        document = json.loads(data)
        if document["format"] != FORMAT or document["version"] < 1:
            raise ValueError
        if document["version"] > VERSION:
            raise UserError(
                "This analysis was saved in format {version}, by a newer PCA Workbench. "
                "Upgrade to open it.",
                version=document["version"],
            )
        settings, file = Settings(**document["settings"]), document["file"]
        return Saved(
            str(file["name"]),
            str(file["digest"]),
            settings,
            Reading(**document["read_as"]),
            View(**document["view"]),
            {name: [int(row) for row in rows] for name, rows in document["selections"].items()},
            bool(file["annotated"]),
            tuple(name for name in LAYOUTS if name in document["embeddings"]),
            _model(document["model"], settings),
        )
    except ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError:
        raise UserError(
            "This is not a saved analysis, or it is damaged. Choose an analysis.json that "
            "PCA Workbench wrote."
        ) from None


def _numbers(values: Any, *shape: int, positive: bool = False) -> np.ndarray:
    array = np.array(values, float).reshape(shape)
    if not np.isfinite(array).all() or (positive and (array <= 0).any()):
        raise ValueError
    return array


def _model(model: dict[str, Any], settings: Settings) -> FrozenModel:
    inputs, variables, names = (
        tuple(map(str, model[key])) for key in ("inputs", "variables", "components")
    )
    wide, count, kept = len(inputs), len(variables), len(names)
    eigenvalues = _numbers(model["eigenvalues"], -1, positive=True)
    if not set(variables) <= set(inputs) or not 0 < kept <= len(eigenvalues):
        raise ValueError
    imputer = limits = None
    if own := model["imputer"]:
        shrinkage = _numbers(own["shrinkage"], len(own["shrinkage"]), positive=True)
        deviation = _numbers(own["deviation"], wide, positive=True)
        imputer = Imputer(
            _numbers(own["mean"], wide),
            deviation,
            _numbers(own["vectors"], wide, len(shrinkage)),
            shrinkage,
        )
    if own := model["limits"]:
        limits = Limits(*(own[key] and float(own[key]) for key in ("t2", "q")))
    scale = _numbers(model["scale"], count, positive=True)
    recipe = Recipe(
        inputs, variables, settings.cleaning, imputer, _numbers(model["center"], count), scale
    )
    vectors, offset = _numbers(model["eigenvectors"], count, kept), _numbers(model["offset"], count)
    return FrozenModel(
        recipe, Fit(eigenvalues, vectors, float(model["total_variance"]), offset), names, limits
    )
