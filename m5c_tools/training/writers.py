"""Learning the enzyme from the `writer` column of the sites."""

import numpy as np

from m5c_tools.errors import InputError
from m5c_tools.formats.window_table import WindowTable
from m5c_tools.limits import MAX_SUBSETS
from m5c_tools.scoring.writers import WRITER_CELLS, WriterModel, writer_cells


def fit_writers(table: WindowTable) -> WriterModel | None:
    """Nothing unless the sites name at least two writers."""
    if "writer" not in table.texts:
        return None
    names, picks = table.choices("writer")
    rows = table.labels & ~np.isin(names, ["", "NA"])[picks]
    count = len(np.unique(picks[rows]))
    if count < 2:
        return None
    if count > MAX_SUBSETS:
        raise InputError(f"more than {MAX_SUBSETS} writers. Rename that column.", table.source)
    from scipy.sparse import csr_array
    from sklearn.linear_model import LogisticRegression

    cells = writer_cells(table.windows[rows])
    starts = np.arange(len(cells) + 1, dtype=np.int32) * cells.shape[1]
    entries = np.ones(cells.size), cells.ravel().astype(np.int32), starts
    features = csr_array(entries, (len(cells), WRITER_CELLS))
    model = LogisticRegression(fit_intercept=False, max_iter=1000).fit(features, picks[rows])
    weights = model.coef_ if count > 2 else np.vstack([-model.coef_, model.coef_])
    return WriterModel(tuple(names[pick] for pick in model.classes_), weights.T.astype(np.float32))
