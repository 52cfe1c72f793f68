"""Transforms before scaling. The logarithm comes before gaps are filled, the others after."""

from collections.abc import Sequence

import numpy as np

from pca_engine.problems import UserError
from pca_engine.settings import Cleaning


def logged(values: np.ndarray, names: Sequence[str], cleaning: Cleaning) -> np.ndarray:
    if cleaning.transform != "log":
        return values
    lowest = np.fmin.reduce(values)
    if bad := [names[at] for at in np.flatnonzero(lowest + cleaning.log_offset <= 0).tolist()]:
        raise UserError(
            "The logarithm needs positive values, but {names} reach {lowest}. "
            "Set the log offset to {offset} to add that much first, or leave them out.",
            names=bad,
            lowest=float(np.nanmin(lowest)),
            offset=int(np.ceil(1 - np.nanmin(lowest))),
        )
    return np.log(values + cleaning.log_offset)


def along_rows(values: np.ndarray, cleaning: Cleaning) -> np.ndarray:
    """Transforms that treat each row as a spectrum."""
    if cleaning.transform == "snv":
        spread = values.std(axis=1, ddof=1, keepdims=True)
        return (values - values.mean(axis=1, keepdims=True)) / np.where(spread > 0, spread, 1)
    if not cleaning.transform.startswith("derivative"):
        return values
    if cleaning.window % 2 == 0 or cleaning.window > values.shape[1]:
        raise UserError(
            "The window of a derivative must be odd and at most the number of variables "
            "({variables}), not {window}. Change the window.",
            variables=values.shape[1],
            window=cleaning.window,
        )
    from scipy.signal import savgol_filter

    return savgol_filter(values, cleaning.window, 2, deriv=int(cleaning.transform[-1]), axis=1)
