"""Tests every pair of learners on one dataset, and finds what to expect of the winner."""

import itertools
from collections.abc import Sequence

import numpy as np

from bakeoff.core.results.document import BASELINE, Best, Comparison, LearnerResult
from bakeoff.core.stats import expectation, significance
from bakeoff.core.stats.criterion import Criterion
from bakeoff.core.stats.evidence import Evidence, Sampling
from bakeoff.core.stats.influence import Batch, influences, pooled
from bakeoff.core.stats.metrics import ROW_BY_ROW
from bakeoff.core.stats.significance import ALPHA, Finding
from bakeoff.core.study.race import Race
from bakeoff.core.study.standings import batches_of, splits_lacking_a_class

FEW_POSITIVES = 50  # in a split


def findings_of(
    results: Sequence[LearnerResult], race: Race, criterion: Criterion
) -> tuple[list[Comparison], Best | None]:
    ranked = [result for result in results if result.rank]
    if not ranked:
        return [], None
    tallies = {tally.spec.label: tally for tally in race.tallies}
    answers = [batches_of(tallies[result.learner], race) for result in ranked]
    evidence = _evidence(ranked, answers, race, criterion)
    findings = _findings(evidence, answers, race)
    return _adjusted(ranked, findings, criterion), _best(ranked, answers, evidence)


def _evidence(
    ranked: Sequence[LearnerResult], answers: list[list[Batch]], race: Race, criterion: Criterion
) -> Evidence:
    name, classes = criterion.name, len(race.splitter.sizes)
    pool = name not in ROW_BY_ROW and splits_lacking_a_class(race)
    by_split = [[(run.metrics or {})[name] for run in result.runs] for result in ranked]
    return Evidence(
        _sampling(race, criterion),
        criterion,
        np.array([(result.metrics or {})[name].mean for result in ranked]),
        (influences(criterion, [pooled(own)] if pool else own, classes) for own in answers),
        None if pool else np.array(by_split),
    )


def _sampling(race: Race, criterion: Criterion) -> Sampling:
    splitter, tested = race.splitter, [race.tested[index] for index in range(race.splits)]
    units = [each.units for each in tested]
    if splitter.options.redraw and not splitter.has_one_test_set:
        drawn = 1 + max(int(each.max()) for each in units)
        units = [each.units + each.repeat * drawn for each in tested]
    size, overlap = sum(map(len, units)) / len(units), 0.0
    if splitter.kind != "test-set" and len(tested) > 1 and not splitter.has_one_test_set:
        overlap = size / max(len(splitter.data.y) - size, 1)
    return Sampling([each.y for each in tested], units, overlap, criterion)


def _findings(evidence: Evidence, answers: list[list[Batch]], race: Race) -> list[Finding]:
    sampling, splitter, first = evidence.sampling, race.splitter, race.tested[0]
    if not sampling.same_rows:
        if splitter.options.significance == "corrected-t" or not sampling.overlap:
            return significance.corrected_t(evidence)
    elif race.splits == 1 and evidence.criterion.name == "accuracy" and not sampling.grouped:
        return significance.mcnemar((own[0].predicted == first.y for own in answers), len(first.y))
    return significance.on_predictions(evidence, f"t-test over {splitter.unit}s")


def _adjusted(
    ranked: Sequence[LearnerResult], findings: Sequence[Finding], criterion: Criterion
) -> list[Comparison]:
    pairs = itertools.combinations([result.learner for result in ranked], 2)
    adjusted = significance.holm([finding.p for finding in findings])
    return [
        Comparison(
            dataset=ranked[0].dataset,
            a=a,
            b=b,
            **finding._asdict(),
            p_adjusted=p,
            better=None if p >= ALPHA else a if criterion.sign * finding.gap > 0 else b,
        )
        for (a, b), finding, p in zip(pairs, findings, adjusted, strict=True)
    ]


def _best(
    ranked: Sequence[LearnerResult], answers: list[list[Batch]], evidence: Evidence
) -> Best | None:
    """The baseline is a yardstick, never the winner."""
    places = np.argsort([result.rank or 0 for result in ranked], kind="stable").tolist()
    candidates = [place for place in places if ranked[place].learner != BASELINE]
    if not candidates:
        return None
    winner, criterion = candidates[0], evidence.criterion
    score, batches = float(evidence.means[winner]), answers[winner]
    sizes = np.bincount(batches[0].truth)
    if criterion.name == "average_precision" and sizes[sizes > 0].min() < FEW_POSITIVES:
        # Average precision runs high on a few positives, so all the splits are taken together.
        score = min(score, criterion.score(*pooled(batches), len(sizes)) or 0.0)
    expected, interval = expectation.expected(evidence, np.array(candidates), score)
    return Best(learner=ranked[winner].learner, expected=expected, interval=interval)
