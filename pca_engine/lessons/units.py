"""Covariance or correlation."""

from dataclasses import replace

import numpy as np

from pca_engine.analysis import Analysis
from pca_engine.figures import theme
from pca_engine.figures.biplot import biplot
from pca_engine.figures.view import View
from pca_engine.language import _, number
from pca_engine.lessons.parts import Entry, Parts, corner, example, slider
from pca_engine.methods.classical import classical
from pca_engine.methods.fit import Fit

FACTORS = (0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000)


def in_other_units(centred: Analysis, at: int, factor: float) -> Fit:
    """Covariance PCA with one variable multiplied by the factor."""
    z, factors = centred.z, np.where(np.arange(len(centred.variables)) == at, factor, 1)
    return classical(replace(z, scale=z.scale / factors, variances=z.variances * factors**2))


def build(analysis: Analysis, entered: str) -> Parts:
    standard, note = corner(analysis, 13, scale="standard")
    centred, names = standard.changed(scale="center"), standard.variables
    at, stops = names.index(entered) if entered in names else 0, []

    def bars(fit: Fit, name: str, colour: str) -> theme.Spec:
        return {
            "type": "bar",
            "y": fit.vectors[:, 0] ** 2,
            "name": name,
            "marker": {"color": colour},
        }

    for factor in FACTORS:
        fit = in_other_units(centred, at, factor)
        sentence = _(
            "Covariance PC1 holds {share:.1%}", share=fit.eigenvalues[0] / fit.total_variance
        )
        stops.append((f"×{number(factor)}", [bars(fit, _("covariance"), theme.ORANGE)], sentence))
    arrests = example("usarrests").changed(scale="center")
    look: theme.Spec = {"view": View(colour=""), "most": 1_500, "height": 400}
    return {
        "corner": note,
        "correlation": biplot(standard, **look),
        "covariance": biplot(centred, **look),
        "correlation_share": standard.shares[0],
        "covariance_share": centred.shares[0],
        "widest": names[int(centred.z.variances.argmax())],
        "which": Entry(_("Change the units of"), names),
        "units": slider(
            _("Factor"),
            stops,
            FACTORS.index(1),
            [bars(standard.fit, _("correlation"), theme.BLUE)],
            460,
            xaxis=theme.named_axis(names),
            yaxis=theme.axis(_("Contribution to PC1"), range=[0, 1], tickformat=".0%"),
        ),
        "smallest": arrests.fit.eigenvalues[-1],
        "above_one": int(np.sum(arrests.fit.eigenvalues > 1)),
        "above_one_rescaled": int(np.sum(arrests.fit.eigenvalues / 100**2 > 1)),
        "last_share": arrests.shares[-1],
    }
