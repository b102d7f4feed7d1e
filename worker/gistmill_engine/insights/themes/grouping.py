"""Groups of like vectors, and how many there are.

Each vector is linked to its nearest neighbours. Spectral clustering (Ng, Jordan and Weiss 2002)
cuts that graph into each number of groups in turn, and the cut with the best modularity wins
(White and Smyth 2005).
"""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh
from scipy.sparse import csr_array

from gistmill_engine.arrays import Integers
from gistmill_engine.insights.likeness import unit
from gistmill_engine.models.encoders import Floats

MOST_GROUPS = 20
# Fewer vectors than this make no graph, and are joined while their mean cosine is over `alike`.
_FEW = 30
_ALIKE_TEMPLATES = 0.5
# Modularity splits any large group, so those whose centres are this close are joined again.
_SAME = 0.8
_COPIES = 0.78
_MOSTLY_DISTINCT = 0.6
_STARTS = 4
_ROUNDS = 20


def group(vectors: Floats, alike: float) -> Integers:
    """A group's number for each vector, from 0 with none missing."""
    # Texts from one form or template would be each other's only neighbours, so they count once.
    copies = _joined(vectors, _COPIES)
    if copies.max() + 1 > _MOSTLY_DISTINCT * len(vectors):
        return _group_distinct(vectors, alike)
    return _group_distinct(unit(totals_of(vectors, copies)), _ALIKE_TEMPLATES)[copies]


def _group_distinct(vectors: Floats, alike: float) -> Integers:
    if len(vectors) < _FEW:
        return _joined(vectors, alike)
    # What the whole pile is about tells none of it apart.
    vectors = unit(vectors - vectors.mean(axis=0) / 2)
    groups = np.unique(_best_cut(vectors), return_inverse=True)[1]
    return _joined(unit(totals_of(vectors, groups)), _SAME)[groups]


def totals_of(vectors: Floats, groups: Integers) -> Floats:
    """The sum of each group's vectors."""
    return np.asarray((groups == np.arange(groups.max() + 1)[:, None]) @ vectors, np.float32)


def _joined(vectors: Floats, cosine: float) -> Integers:
    if len(vectors) == 1:
        return np.zeros(1, np.int64)
    distances = (1 - vectors @ vectors.T).clip(0)[np.triu_indices(len(vectors), 1)]
    return np.asarray(fcluster(linkage(distances, "average"), 1 - cosine, "distance") - 1, np.int64)


def _best_cut(vectors: Floats) -> Integers:
    links = _links(vectors)
    count, degrees = len(vectors), links.sum(axis=1)
    most, scale = min(MOST_GROUPS, count // 3), 1 / np.sqrt(degrees)
    _, axes = eigh(links * scale * scale[:, None], subset_by_index=(count - most, count - 1))
    graph, chance = csr_array(links / degrees.sum()).tocoo(), np.random.default_rng(0)

    def modularity(groups: Integers) -> float:
        inside = graph.data[groups[graph.row] == groups[graph.col]].sum()
        shares = np.bincount(groups, degrees) / degrees.sum()
        return float(inside - shares @ shares)

    cuts = (
        _k_means(unit(axes[:, -size:]), size, chance)
        for size in range(2, most + 1)
        for _ in range(_STARTS)
    )
    return max(cuts, key=modularity)


def _links(vectors: Floats) -> Floats:
    """Two vectors are linked as strongly as they have neighbours in common."""
    nearest, cosines = round(len(vectors) ** 0.5), vectors @ vectors.T
    near = np.argpartition(-cosines, nearest, axis=1)[:, : nearest + 1]
    neighbours = np.zeros_like(cosines)
    np.put_along_axis(neighbours, near, np.take_along_axis(cosines, near, 1).clip(0.01) ** 2, 1)
    sparse = csr_array(unit(neighbours))
    links: Floats = (sparse @ sparse.T).toarray() ** 2
    np.fill_diagonal(links, 1e-6)
    return links


def _k_means(points: Floats, count: int, chance: np.random.Generator) -> Integers:
    """By cosine. The first centre is taken at random, and each other is the farthest point left."""
    centres = [points[chance.integers(len(points))]]
    nearness = points @ centres[0]
    for _ in range(count - 1):
        centres.append(points[nearness.argmin()])
        nearness = np.maximum(nearness, points @ centres[-1])
    groups: Integers = (points @ np.array(centres).T).argmax(axis=1)
    for _ in range(_ROUNDS):
        before, groups = groups, (points @ unit(totals_of(points, groups)).T).argmax(axis=1)
        if (groups == before).all():
            break
    return groups
