"""Saves a model: a comparison's winner, fitted again on all rows, or the one `train` made."""

from bakeoff.core.commands.heat import Heat
from bakeoff.core.commands.session import Session
from bakeoff.core.contract.errors import joined
from bakeoff.core.results.storage import write_atomically
from bakeoff.core.study.race import Extras, Race
from bakeoff.core.study.tally import Tally


def save_winner(session: Session, heat: Heat, label: str, path: str) -> list[str]:
    """With the same columns, preparation, balancing and tuning as when it was scored."""
    contest, spec = heat.contest.on_all_rows(), heat.of(label)[0].spec
    (tally,) = Race(contest, [spec], session.shared, Extras(keep="saved")).run().tallies
    return save_model(session, tally, path)


def save_model(session: Session, tally: Tally, path: str) -> list[str]:
    """Returns the notes for the report."""
    outcome, label = tally.outcomes.get(0), tally.spec.label
    if not (outcome and outcome.saved):
        why = tally.failure.reason if tally.failure else outcome and outcome.diverged
        return [f"{path} was not written: {why}."]
    from bakeoff.core.fit.saving import disclosures

    write_atomically(path, outcome.saved)
    session.saved = True
    tuned = f" with {joined([*map('='.join, outcome.chosen.items())])}" if outcome.chosen else ""
    return [
        f"{label}, trained on all rows{tuned}, is saved in {path}.",
        *disclosures(outcome.saved),
    ]
