"""Groups the items that the same people get right, or wrong, beyond what their ability explains."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.manifold import TSNE
from sklearn.preprocessing import minmax_scale, normalize
from threadpoolctl import threadpool_limits

from irt.arrays import Floats, Ints

FEWEST_ANSWERS = 30
FEWEST_ITEMS = 6
MOST_ITEMS = 800  # the most answered; a map with more cannot be read
MOST_GROUPS = 12
_SHUFFLES = 10
_MARGIN = 1.1  # over the strongest pattern that chance gave


@dataclass(frozen=True, eq=False)
class ItemClusters:
    items: Ints
    group: Ints  # of each of `items`, from 0, the largest first
    places: Floats  # (items, 2), from 0 to 1


@threadpool_limits.wrap(limits=1)
def cluster_items(person: Ints, item: Ints, surprise: Floats) -> ItemClusters | None:
    """`surprise` is each answer less its chance. None unless the answers hold a pattern that chance would not."""
    counts = np.bincount(item)
    items = np.sort(np.argsort(-counts, kind="stable")[: min(MOST_ITEMS, np.sum(counts >= FEWEST_ANSWERS))])
    if len(items) < FEWEST_ITEMS:
        return None
    rows = np.isin(item, items)
    cells, surprise = (person[rows], np.searchsorted(items, item[rows])), surprise[rows]
    strengths, patterns = np.linalg.eigh(_agreement(cells, surprise))
    rng = np.random.default_rng(0)  # Horn's parallel analysis, with signs drawn at random
    by_chance = max(
        np.linalg.eigvalsh(_agreement(cells, surprise * rng.choice([-1, 1], len(surprise))))[-1]
        for _ in range(_SHUFFLES)
    )
    count = min(int(np.sum(strengths > _MARGIN * by_chance)), MOST_GROUPS - 1, len(items) // 2 - 1)
    if not count:
        return None
    loadings = patterns * np.sqrt(np.abs(strengths))
    # Ability is taken out, so n groups differ along n - 1 patterns.
    group = KMeans(count + 1, n_init=10, random_state=0).fit_predict(normalize(loadings[:, -count:]))
    by_size = np.argsort(np.argsort(-np.bincount(group), kind="stable"))
    return ItemClusters(items, by_size[group], minmax_scale(_flattened(loadings, count)))


def _agreement(cells: tuple[Ints, Ints], surprise: Floats) -> Floats:
    """For each pair of items, how far their surprises agree, in standard errors."""
    table = sparse.csr_array((surprise, cells))
    squares = table.power(2)
    agreement: Floats = (table.T @ table).toarray() / np.sqrt((squares.T @ squares).toarray() + 0.1)
    np.fill_diagonal(agreement, 0)
    return agreement


def _flattened(loadings: Floats, count: int) -> Floats:
    if count <= 2:
        return loadings[:, :-3:-1]
    layout = TSNE(perplexity=min(30, (len(loadings) - 1) / 3), metric="cosine", max_iter=400, random_state=0)
    places: Floats = layout.fit_transform(loadings[:, -count:])
    return places
