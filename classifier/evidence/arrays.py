"""Named arrays, the form in which indexes and models are stored, and small helpers on sparse matrices."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = csr_array
Stored: TypeAlias = Mapping[str, Any]
"""Dense or sparse arrays by name."""

_PARTS = ("data", "indices", "indptr", "shape")


def save(path: Path, stored: Stored) -> None:
    """Write arrays as a NumPy archive that holds no pickle."""
    flat: dict[str, Any] = {}
    for name, array in stored.items():
        if isinstance(array, csr_array):
            flat |= {f"{name}:{part}": getattr(array, part) for part in _PARTS}
        else:
            flat[name] = array
    with path.open("wb") as file:
        np.savez(file, **flat)


def load(path: Path) -> dict[str, Any]:
    """Read what `save` wrote."""
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        stored = dict(archive)
    for name in [key.removesuffix(":shape") for key in stored if key.endswith(":shape")]:
        *parts, shape = (stored.pop(f"{name}:{part}") for part in _PARTS)
        stored[name] = csr_array(tuple(parts), shape=tuple(shape))
    return stored


def sparse(values: Array, rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    """A single-precision matrix from its cells. Repeated cells add up."""
    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    return csr_array((np.asarray(values, np.float32), places), shape=shape)


def membership(groups: Iterable[Iterable[int]], width: int) -> Sparse:
    """A row for each group, with a one in the column of each of its members."""
    lists = [list(group) for group in groups]
    rows = np.repeat(np.arange(len(lists)), [len(group) for group in lists])
    columns = np.array([member for group in lists for member in group])
    return sparse(np.ones(len(rows)), rows, columns, (len(lists), width))


def row_of_cells(matrix: Sparse) -> Array:
    """The row of each stored cell."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_values(matrix: Sparse, values: Array) -> Sparse:
    """The same cells with other values. Those that became zero are dropped."""
    kept = np.flatnonzero(values)
    starts = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    return csr_array((values[kept].astype(np.float32), matrix.indices[kept], starts), shape=matrix.shape)


def at_least(dense: Array, least: float) -> Sparse:
    """The cells whose size is `least` or more."""
    cells = np.flatnonzero((dense >= least) | (dense <= -least))
    return sparse(dense.ravel()[cells], *np.divmod(cells, dense.shape[1]), dense.shape)


def row_lengths(matrix: Sparse) -> Array:
    lengths: Array = np.sqrt(np.bincount(row_of_cells(matrix), matrix.data**2, matrix.shape[0]))
    return lengths


def unit_rows(matrix: Sparse, slack: float = 1e-9) -> Sparse:
    """Rows scaled to length one, or to less if they were short beside `slack`."""
    return with_values(matrix, matrix.data / np.hypot(row_lengths(matrix), slack)[row_of_cells(matrix)])


def strongest(matrix: Sparse, most: int) -> Sparse:
    """Each row's `most` cells of largest size, and any that tie with the last of them."""
    sizes = np.abs(matrix.data)
    floors = np.zeros(matrix.shape[0], sizes.dtype)
    for row in np.flatnonzero(np.diff(matrix.indptr) > most):
        floors[row] = np.partition(sizes[matrix.indptr[row] : matrix.indptr[row + 1]], -most)[-most]
    return with_values(matrix, matrix.data * (sizes >= floors[row_of_cells(matrix)]))


def top_columns(scores: Array, most: int) -> Array:
    """For each row, the columns of its `most` highest scores, best first."""
    most = min(most, scores.shape[1])
    if not most:
        return np.zeros((len(scores), 0), int)
    columns = np.sort(np.argpartition(-scores, most - 1, axis=1)[:, :most], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, 1), axis=1, kind="stable")
    return np.take_along_axis(columns, order, 1)


def softmax(logits: Array) -> Array:
    """Each row as probabilities."""
    odds: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    odds /= odds.sum(axis=-1, keepdims=True)
    return odds
