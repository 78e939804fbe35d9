"""An AnnData as a table: the columns of `obs`, then one for each gene, with the maps in `obsm`."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dimwidgets.arrays import Array
from dimwidgets.tables import files, memory
from dimwidgets.tables.table import Column, Table, distinct_names
from dimwidgets.tables.units import are_counts

MOST_GENES, CHOSEN_GENES = 5000, 2000  # of more than the first, the second are kept


def is_anndata(data: Any) -> bool:
    return all(hasattr(type(data), name) for name in ("obs", "obsm", "var_names", "X"))


def h5ad_table(path: Path) -> Table:
    anndata = files.optional("anndata", "h5ad")
    with files.refusing_damage("h5ad"), warnings.catch_warnings(action="ignore"):  # of older layouts
        adata = anndata.read_h5ad(path)
    return anndata_table(adata, path.name)


def anndata_table(adata: Any, title: str = "AnnData") -> Table:
    adata = adata.to_memory() if adata.isbacked else adata
    if adata.X is None or 0 in adata.shape:
        raise ValueError("The AnnData has no values in X. Put one of its layers there, or pass that array.")
    X = sparse.csr_array(adata.X) if sparse.issparse(adata.X) else np.asarray(adata.X)
    totals = np.asarray(X.sum(axis=1, dtype=float))
    genes, notes = _chosen_genes(X, totals, adata.var)
    kept: Any = X[:, genes]
    values = np.asfortranarray(kept.toarray() if sparse.issparse(kept) else kept, float)
    values[np.isinf(values)] = np.nan

    facts = [memory.index_column(adata.obs), *memory.frame_columns(adata.obs)]
    facts = [replace(column, kind="extra") if column.kind == "number" else column for column in facts]
    names = distinct_names([*(column.name for column in facts), *adata.var_names[genes]])[len(facts) :]
    columns = [Column(name, "number", cells, cells) for name, cells in zip(names, values.T, strict=True)]
    maps = {key: np.asarray(value, float) for key, value in adata.obsm.items() if _is_map(value)}
    table = Table((*facts, *columns), np.arange(len(values)), title, notes, frame=adata.obs.copy())
    return replace(table, maps=maps, totals=totals)


def _chosen_genes(X: Any, totals: Array, var: pd.DataFrame) -> tuple[Array, tuple[str, ...]]:
    """Their positions, and a note if any are left out. Most genes are noise, and all may not fit."""
    rows, count = X.shape
    room = memory.MAX_CELLS // rows
    if count <= min(MOST_GENES, room):
        return np.arange(count), ()
    genes, which = np.flatnonzero(var.get("highly_variable", False)), "that are marked highly_variable"
    if not 0 < len(genes) <= room:
        X, which = sparse.csr_array(X, dtype=float), "that vary most"
        if are_counts(X.data):  # or the most abundant would be chosen
            X = (sparse.diags_array(np.median(totals) / np.maximum(totals, 1)) @ X).log1p()
            which += " after size factors and log(1 + x)"
        variances = X.power(2).mean(axis=0) - X.mean(axis=0) ** 2
        genes = np.sort(np.argsort(-variances, kind="stable")[: min(CHOSEN_GENES, room)])
    advice = "To choose others, set var['highly_variable']."
    return genes, (
        f"Kept the {len(genes):,} of {count:,} variables {which}; the rest are left out. {advice}",
    )


def _is_map(value: Any) -> bool:
    is_table = isinstance(value, np.ndarray | pd.DataFrame) and value.ndim == 2 and value.shape[1] > 1
    return is_table and np.asarray(value).dtype.kind in "iuf"
