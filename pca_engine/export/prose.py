"""The analysis in sentences, for the strip on every page and for a paper's methods section."""

from importlib.metadata import version

from pca_engine import __version__
from pca_engine.analysis import Analysis
from pca_engine.export.project import Project
from pca_engine.figures.panels import METHOD_NAMES
from pca_engine.language import N_
from pca_engine.numerics import noise
from pca_engine.problems import Message

SCALE_NAMES = {
    "standard": N_("standardised"),
    "center": N_("centred only"),
    "pareto": N_("Pareto-scaled"),
    "range": N_("scaled by range"),
    "mad": N_("scaled by MAD"),
}
TRANSFORM_NAMES = {
    "none": N_("none"),
    "log": N_("natural logarithm"),
    "snv": N_("standard normal variate (SNV)"),
    "derivative1": N_("first Savitzky-Golay derivative"),
    "derivative2": N_("second Savitzky-Golay derivative"),
}
MISSING_NAMES = {
    "auto": N_("automatic"),
    "drop": N_("drop incomplete rows"),
    "mean": N_("fill with the mean"),
    "iterative": N_("fill by iterative PCA"),
}
CONVENTION_NAMES = {
    "r": N_("R (prcomp): n − 1"),
    "factominer": N_("FactoMineR, ade4: n"),
    "sklearn": N_("scikit-learn: n, then n − 1"),
}
LIBRARIES = {"tsne": "openTSNE", "umap": "umap-learn"}


def adequacy_sentence(analysis: Analysis) -> Message:
    found = analysis.adequacy
    return Message(
        "KMO is {kmo:.2f} ({verdict}). Bartlett's test: χ² = {chi2:,.1f} on {freedom} degrees of "
        "freedom, p {p}.",
        kmo=found.kmo,
        verdict=found.verdict,
        chi2=found.chi2,
        freedom=found.freedom,
        p=Message("< {p}", p=0.001)
        if found.p_value < 0.001
        else Message("= {p:.3f}", p=found.p_value),
    )


def methods_paragraph(project: Project) -> list[Message]:
    analysis = project.analysis
    settings, cleaned = analysis.settings, analysis.cleaned
    said = [
        Message(
            "{method} was carried out on {rows} of {read} observations and {variables} variables.",
            method=Message(METHOD_NAMES[analysis.method]),
            rows=len(analysis.rows),
            read=analysis.table.rows,
            variables=len(analysis.variables),
        )
    ]
    for why, rows in cleaned.dropped_rows:
        said.append(Message("Observations left out ({why}): {count}.", why=why, count=len(rows)))
    if (cleaning := settings.cleaning).transform != "none":
        detail = {
            "log": Message("offset {offset}", offset=cleaning.log_offset),
            "snv": Message("by row"),
        }.get(cleaning.transform, Message("quadratic, window of {window}", window=cleaning.window))
        name = Message(TRANSFORM_NAMES[cleaning.transform])
        said.append(Message("Transform: {name} ({detail}).", name=name, detail=detail))
    if cleaned.imputer and cleaned.gaps is not None:
        how = Message("with the column's mean")
        if rank := len(cleaned.imputer.shrinkage):
            how = Message("by regularised iterative PCA of rank {rank}", rank=rank)
        said.append(
            Message(
                "Missing values ({share:.1%}) were filled {how}.",
                share=float(cleaned.gaps.mean()),
                how=how,
            )
        )
    if cleaning.top_variables:
        said.append(Message("Only the most variable columns were used."))
    if settings.columns.weights:
        said.append(Message("Observations were weighted by {name}.", name=settings.columns.weights))
    said.append(
        Message(
            "The variables were {scale}, with the divisors of {convention}.",
            scale=Message(SCALE_NAMES[analysis.scaling.scale]),
            convention=Message(CONVENTION_NAMES[analysis.scaling.convention]),
        )
    )
    said.append(
        Message(
            "Parallel analysis at the 95th percentile ({how}) put the number of components above "
            "noise at {count}, and the number kept was {kept}, with {share:.1%} of the variance.",
            share=float(analysis.shares[: analysis.kept].sum()),
            how=Message(
                "{runs} simulations, seed {seed}", runs=analysis.parallel.runs, seed=noise.SEED
            )
            if analysis.parallel.runs
            else Message("Tracy–Widom limit"),
            count=analysis.parallel.count,
            kept=analysis.kept,
        )
    )
    if settings.retention.rotation != "none":
        said.append(
            Message(
                "The loadings were rotated by {name:plain}, with Kaiser normalisation.",
                name=settings.retention.rotation,
            )
        )
    for found in project.embeddings:
        library = f"{LIBRARIES[found.method]} {version(LIBRARIES[found.method])}"
        options = ", ".join(
            f"{name} = {value}" for name, value in found.parameters.items() if name != "stages"
        )
        name = Message(METHOD_NAMES[found.method])
        said.append(
            Message(
                "{name} used {library:plain} ({options:plain}).",
                name=name,
                library=library,
                options=options,
            )
        )
    versions = f"PCA Workbench {__version__}, NumPy {version('numpy')}, SciPy {version('scipy')}"
    return [*said, Message("Software: {versions:plain}.", versions=versions)]
