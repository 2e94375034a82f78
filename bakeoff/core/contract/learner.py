"""The learner contract: what a learner is given, and what it yields."""

import enum
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, Literal, NamedTuple, ParamSpec, TypeAlias, TypeVar, overload

from msgspec import Struct, structs

from bakeoff.core.contract import handover
from bakeoff.core.contract.models import Linear, Model
from bakeoff.core.contract.parameters import SUPPLIED, Parameter, checked_space, parameters_of
from bakeoff.core.numeric.arrays import Floats, Ints

Epochs: TypeAlias = Iterable[Ints]
LossFunction: TypeAlias = Callable[[Floats, Floats], float]  # of the labels and the scores
Stop: TypeAlias = Literal["converged", "budget", "diverged", "fitted"]
Input: TypeAlias = Literal["dense", "sparse", "table"]  # a learner of sparse rows takes dense too
Strategy: TypeAlias = Literal["one-vs-rest", "one-vs-one", "multiclass"]

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class Update(NamedTuple):
    """One entry of a trace."""

    row: int  # of X
    model: Linear  # the weights after the update
    kept: Linear | None = None  # the weights the learner would answer with, if they differ


class Step(Struct):
    """A model, and what else a learner has to say about the epoch that made it."""

    model: Model
    updates: int | None = None
    loss: float | LossFunction | None = None  # a function reuses the scores bakeoff computes
    stop: Stop | None = None
    notes: str | Sequence[str] = ()
    trace: Iterable[Update] | None = None  # read only when wanted, so a generator costs nothing
    start: Linear | None = None  # the weights before any training, if they are not zero
    history: Mapping[str, Sequence[float]] | None = None  # whole curves of a one-shot learner

    def replace(self, **fields: Any) -> "Step":
        """A copy with other values for some fields."""
        return structs.replace(self, **fields)


class Pause(enum.Enum):
    """Yielded within an epoch, it lets the other classes' learners use the rows now in cache."""

    PAUSE = enum.auto()


PAUSE = Pause.PAUSE
Steps: TypeAlias = Iterator[Step | Model]


class Profile(Struct, frozen=True):
    """All that is known of a learner without its code."""

    name: str
    summary: str
    parameters: dict[str, Parameter]
    strategy: Strategy = "one-vs-rest"
    max_rows: int | None = None
    featureless: bool = False
    plain_class: bool = False  # it runs its own epochs
    input: Input = "dense"
    space: dict[str, tuple[Any, ...]] = {}  # the values that tuning tries
    log_odds: bool = False  # its scores are log-odds, and so give probabilities
    non_negative: bool = False  # it needs input that is never below 0
    quadratic_from: int | None = None  # training rows from which `-l strong` leaves it out
    estimator: bool = False  # a library's, with get_params


class Learner:
    """A learner function with its profile. Calling it calls the function."""

    def __init__(self, function: Callable[..., Any], profile: Profile, source: Any = None) -> None:
        self.function, self.profile = function, profile
        self.source = function if source is None else source  # what the author wrote
        self.supplied = SUPPLIED.intersection(inspect.signature(function).parameters)
        self.__doc__ = self.source.__doc__

    @cached_property
    def pauses(self) -> bool:
        """Whether a PAUSE from `online` would pass through it. If so, epochs may be `shared`."""
        return handover.yields_from_online(self.function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<learner {self.profile.name}>"


class Decorated(Learner, Generic[Arguments, Returned]):
    """What `@learner` makes. To a type checker and to `inspect`, it is still the function."""

    def __init__(self, function: Callable[Arguments, Returned], profile: Profile) -> None:
        super().__init__(function, profile)
        self.__wrapped__, self.__name__ = function, function.__name__

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        return self.__wrapped__(*args, **kwargs)


def name_of(function: Callable[..., Any]) -> str:
    """What users call a learner's or a dataset's function: `and_` is and, `my_rule` is my-rule."""
    return function.__name__.strip("_").replace("_", "-")


def summary_of(thing: object) -> str:
    """The first line of a docstring."""
    return (thing.__doc__ or "").strip().partition("\n")[0]


@overload
def learner(function: Callable[Arguments, Returned], /) -> Decorated[Arguments, Returned]: ...
@overload
def learner(
    *,
    multiclass: bool = False,
    max_rows: int | None = None,
    featureless: bool = False,
    sparse: bool | None = None,
    log_odds: bool = False,
    space: Mapping[str, Iterable[Any]] | None = None,
) -> Callable[[Callable[Arguments, Returned]], Decorated[Arguments, Returned]]: ...
def learner(
    function: Callable[..., Any] | None = None,
    /,
    *,
    multiclass: bool = False,
    max_rows: int | None = None,
    featureless: bool = False,
    sparse: bool | None = None,
    log_odds: bool = False,
    space: Mapping[str, Iterable[Any]] | None = None,
) -> Learner | Callable[[Callable[..., Any]], Learner]:
    """Make a learner of a generator function `(X, y, epochs, *, parameters...)`.

    `multiclass` gives it `y` in 0..k-1 and takes a column of scores a class. `max_rows` refuses
    larger training sets. `featureless` says that it ignores `X`, as a baseline does. `sparse` says
    that `X` may be SciPy's csr_array; it goes without saying if `X` is only handed to `online`.
    `log_odds` says that its scores give probabilities. `space` holds the values that tuning tries.
    """

    def decorate(function: Callable[..., Any]) -> Learner:
        if not inspect.isfunction(function):
            raise TypeError("@learner goes on a function; a class with fit and predict needs none")
        name, given = name_of(function), list(inspect.signature(function).parameters)[:3]
        declared = parameters_of(function, keyword_only=True)
        parameters = {key: value for key, value in declared.items() if key not in given}
        takes_sparse = handover.hands_rows_to_online(function) if sparse is None else sparse
        profile = Profile(
            name=name,
            summary=summary_of(function),
            parameters=parameters,
            strategy="multiclass" if multiclass else "one-vs-rest",
            max_rows=max_rows,
            featureless=featureless,
            input="sparse" if takes_sparse else "dense",
            space=checked_space(name, parameters, space or {}),
            log_odds=log_odds,
        )
        return Decorated(function, profile)

    return decorate if function is None else decorate(function)
