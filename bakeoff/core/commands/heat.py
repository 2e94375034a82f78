"""The learners on one dataset: trained, judged, and added to the document."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from bakeoff.core.commands.session import Session
from bakeoff.core.fit.geometry import add_views
from bakeoff.core.registry.spec import LearnerSpec
from bakeoff.core.results.document import Document, LearnerResult
from bakeoff.core.study.contest import Contest, admitted
from bakeoff.core.study.importance import columns_worth_trying
from bakeoff.core.study.judging import judge
from bakeoff.core.study.race import Extras, Race
from bakeoff.core.study.tally import Tally
from bakeoff.core.study.tasks import Keep


class Heat(Struct):
    contest: Contest
    race: Race
    results: list[LearnerResult]  # one for each of the race's tallies

    def of(self, label: str) -> tuple[Tally, LearnerResult]:
        pairs = zip(self.race.tallies, self.results, strict=True)
        return next((tally, result) for tally, result in pairs if result.learner == label)


def run_heat(
    session: Session,
    document: Document,
    contest: Contest,
    specs: Sequence[LearnerSpec],
    keep: Keep | None = None,
) -> Heat:
    splitter, summary = contest.splitter, contest.summary
    field = admitted(specs, contest)
    plane = add_views(summary, splitter.data, splitter.first.test, contest.options, session.draws)
    for check in session.checks:
        check(replace(document, datasets=[summary]))
    extras = Extras(plane, keep or session.keeps)
    race = Race(contest, field, session.shared, extras, session.turn[1]).run()
    summary.protocol = replace(splitter.protocol, splits=race.splits)
    # Judged apart, so that an interruption meanwhile leaves the document whole.
    part = replace(document, results=[], comparisons=[], verdicts={}, best={}, notes=[])
    document.metric = part.metric = contest.criterion.name
    heat = Heat(contest, race, judge(race, part))
    for tally, result in zip(race.tallies, heat.results, strict=True):
        if result.status == "ok":
            _add_details(heat, tally, result)
    if session.workers.cancel.is_set():
        done = f"{race.splits} of {splitter.protocol.splits} splits"
        part.notes.append(
            f"Interrupted: the learners that have a score finished {done} of {summary.name}."
        )
    document.datasets.append(summary)
    document.results += part.results
    document.comparisons += part.comparisons
    document.verdicts |= part.verdicts
    document.best |= part.best
    document.notes += part.notes
    return heat


def _add_details(heat: Heat, tally: Tally, result: LearnerResult) -> None:
    outcomes = [tally.outcomes[index] for index in range(heat.race.splits)]
    result.heaviest = outcomes[0].heaviest
    chosen = (",".join(map("=".join, o.chosen.items())) for o in outcomes if o.chosen)
    result.chosen = dict(Counter(chosen).most_common())
    if inputs := outcomes[0].inputs:
        heat.contest.summary.inputs = inputs
    # A transform may make other features on another split, and weights have one list of names.
    for outcome in (outcome for outcome in outcomes if outcome.inputs != inputs):
        outcome.run.weights = outcome.run.bias = None


def explain(session: Session, heat: Heat, label: str) -> None:
    """Fit this learner again on the first repeat's splits, and shuffle each column in turn."""
    (tally, result), data = heat.of(label), heat.contest.splitter.data
    columns = columns_worth_trying(data)
    again = Race(heat.contest, [tally.spec], session.shared, Extras(explained=columns)).run()
    (found,) = again.tallies
    costs = [found.outcomes[i].importance for i in sorted(found.outcomes)]
    if found.failure or not any(costs):
        why = found.failure.reason if found.failure else "no split has a score to lose"
        result.notes.append(f"not explained: {why}")
        return
    costs = [each for each in costs if each]
    means = {name: float(np.mean([each[name] for each in costs])) for name in costs[0]}
    result.importance = dict(sorted(means.items(), key=lambda pair: -pair[1]))
    if len(columns) < len(data.schema.features):
        result.notes.append(
            f"only the {len(columns)} columns that differ most by class were shuffled"
        )
