"""How much each test prediction moves a learner's mean score.

To first order a score is a constant plus the sum of these, so their spread over independent rows
gives its standard error, whatever the metric.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from bakeoff.core.numeric.arrays import Bools, Floats, Ints
from bakeoff.core.stats import metrics
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.stats.metrics import ratio

CELLS_TRIED = 50  # of right answers, and of wrong ones, when a function is probed


class Batch(NamedTuple):
    """One learner's answers on rows that are scored together."""

    truth: Ints
    predicted: Ints
    scores: Floats | None = None
    probabilities: Floats | None = None

    def thinned(self, every: int) -> "Batch":
        """One row in `every`, at random: files often repeat their classes in a pattern."""
        if every == 1:
            return self
        size = len(self.truth)
        rows = np.random.default_rng(0).choice(size, 1 + size // every, replace=False)
        return Batch._make(None if part is None else part[rows] for part in self)


def pooled(batches: Sequence[Batch]) -> Batch:
    def join(parts: Sequence[Floats | None]) -> Floats | None:
        known = [part for part in parts if part is not None]
        return np.concatenate(known) if len(known) == len(parts) else None

    truth, predicted, scores, probabilities = zip(*batches, strict=True)
    return Batch(
        np.concatenate(truth), np.concatenate(predicted), join(scores), join(probabilities)
    )


def influences(criterion: Criterion, batches: Sequence[Batch], classes: int) -> Floats:
    """A number for each prediction, batch after batch, for the mean of the batches' scores."""
    if criterion.name in ("roc_auc", "average_precision"):
        return _on_ranking(criterion, batches)
    if criterion.name == "log_loss":
        each = np.concatenate(
            [metrics.losses(y, given) for y, _, _, given in batches if given is not None]
        )
    else:
        y, predicted, _, _ = pooled([Batch(batch.truth, batch.predicted) for batch in batches])
        table = metrics.confusion(y, predicted, classes)
        if criterion.function:
            cells = _on_function(criterion.function, table, batches[0]) * len(batches[0].truth)
        else:
            cells = _on_counts(criterion, table) * len(y)
        each = cells[y, predicted]
    sizes = np.array([len(batch.truth) for batch in batches])
    shares = np.repeat(1 / (sizes * len(batches)), sizes)
    return np.asarray((each - each @ shares) * shares)


def _on_counts(criterion: Criterion, table: Ints) -> Floats:
    """The derivative of the metric by each cell of the confusion matrix."""
    right, true, said = (1.0 * counts for counts in (table.diagonal(), table.sum(1), table.sum(0)))
    name, total, hit = criterion.name, true.sum(), np.eye(len(table))
    if name == "accuracy":
        return np.asarray(hit / total)
    if name == "mcc":
        spread_true, spread_said = total**2 - true @ true, total**2 - said @ said
        if not spread_true * spread_said:
            return 0 * hit
        covariance = right.sum() * total - true @ said
        widening = (total - true[:, None]) / spread_true + (total - said) / spread_said
        change = hit * total + right.sum() - said[:, None] - true - covariance * widening
        return np.asarray(change / np.sqrt(spread_true * spread_said))
    # The others are means, over some classes, of right / (a mix of true and said).
    if name == "balanced_accuracy":
        counted = true > 0
    else:
        counted = true + said > 0 if len(table) > 2 else np.arange(2) == criterion.positive
    of_true = {"precision": 0.0, "f1": 0.5}.get(name, 1.0)
    size = of_true * true + (1 - of_true) * said
    gain = ratio(np.where(counted, 1 / counted.sum(), 0.0), size)
    loss = ratio(gain * right, size)
    return np.asarray(hit * gain - of_true * loss[:, None] - (1 - of_true) * loss)


def _on_function(function: Callable[[Ints, Ints], float], table: Ints, batch: Batch) -> Floats:
    """What one more row in each cell does to a batch. Rare cells get the mean of their kind."""
    score = function(batch.truth, batch.predicted)
    cells, hit = np.empty(table.shape), np.eye(len(table), dtype=bool)
    for kind in (hit, ~hit):
        commonest = np.argwhere(kind)[np.argsort(-table[kind], kind="stable")[:CELLS_TRIED]]
        changes = [
            function(np.append(batch.truth, y), np.append(batch.predicted, said)) - score
            for y, said in commonest
        ]
        cells[kind] = np.mean(changes)
        cells[tuple(commonest.T)] = changes
    return np.nan_to_num(cells, posinf=0.0, neginf=0.0)


def _on_ranking(criterion: Criterion, batches: Sequence[Batch]) -> Floats:
    of_class = _on_roc_auc if criterion.name == "roc_auc" else _on_average_precision
    within, shares, scores = [], [], []
    for batch in batches:
        assert batch.scores is not None
        total, areas = np.zeros(len(batch.truth)), []
        for inside, column in metrics.one_vs_rest(batch.truth, batch.scores, criterion.positive):
            level = np.unique(column, return_inverse=True)[1]
            area, moved = of_class(inside, level)
            total += moved
            areas.append(area)
        within.append(total / len(areas))
        scores.append(np.mean(areas))
        rarity = 1.0 / np.bincount(batch.truth)[batch.truth] ** 2
        shares.append(rarity / rarity.sum())
    # A batch's own luck is mostly that of its rarest rows: a lone positive has no other influence.
    luck = np.array(scores) - np.mean(scores)
    parts = [own + share * lead for own, share, lead in zip(within, shares, luck, strict=True)]
    return np.asarray(np.concatenate(parts) / len(batches))


def _by_level(inside: Bools, level: Ints) -> tuple[Ints, Ints]:
    """How many positives and how many negatives have each distinct score, lowest first."""
    rows = np.bincount(level)
    positives = np.bincount(level[inside], minlength=len(rows))
    return positives, rows - positives


def _on_roc_auc(inside: Bools, level: Ints) -> tuple[float, Floats]:
    """DeLong's placements: the share of the other class that each row is rightly ordered with."""
    positives, negatives = _by_level(inside, level)
    beaten = (negatives.cumsum() - negatives / 2) / negatives.sum()
    beating = 1 - (positives.cumsum() - positives / 2) / positives.sum()
    area = float(beaten @ positives / positives.sum())
    moves = (beaten - area) / positives.sum(), (beating - area) / negatives.sum()
    return area, np.where(inside, moves[0][level], moves[1][level])


def _on_average_precision(inside: Bools, level: Ints) -> tuple[float, Floats]:
    """A row changes the precision at each positive below it; a positive also adds its own."""
    positives, negatives = _by_level(inside, level)
    flagged = (positives + negatives)[::-1].cumsum()[::-1]
    precision = positives[::-1].cumsum()[::-1] / flagged
    area = float(precision @ positives / positives.sum())
    harm = (positives * precision / flagged).cumsum()
    gain = (positives / flagged).cumsum() + precision - area
    return area, (inside * gain[level] - harm[level]) / positives.sum()
