"""Each kind of model as plain data. An object of other people's is a place in a list of them."""

from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import Meta, Struct, structs

from bakeoff.core.contract.models import (
    Linear,
    Model,
    OneVsOne,
    OneVsRest,
    Widened,
    decide,
    lines_of,
)
from bakeoff.core.contract.nonlinear import ConstantModel, KernelModel, KernelName, VotedModel
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.registry.fitted_estimator import FittedEstimator, Reordered
from bakeoff.core.registry.linear_rules import LinearRule, Link
from bakeoff.core.registry.plain_classes import FittedInstance

PROBES = 300

Count: TypeAlias = Annotated[int, Meta(ge=0)]


class Socket(NamedTuple):
    """What a part must fit."""

    classes: int
    width: int
    objects: list[Any]

    def with_classes(self, classes: int) -> "Socket":
        return self._replace(classes=classes)

    def lines(self, lines: list[list[float]]) -> Floats:
        counts = (1, 2) if self.classes == 2 else (self.classes,)
        _require(len(lines) in counts and {len(line) for line in lines} == {self.width + 1})
        return np.array(lines)


class LinearPart(Struct, tag="linear"):
    lines: list[list[float]]  # weights, then bias, for prepared inputs: so predictions are exact

    def model(self, socket: Socket) -> Model:
        return Linear.of(socket.lines(self.lines))


class RulePart(Struct, tag="linear-rule"):
    lines: list[list[float]]
    tie: Literal[0, 1]
    link: Link | None

    def model(self, socket: Socket) -> Model:
        return LinearRule(socket.lines(self.lines), self.tie, self.link)


class ConstantPart(Struct, tag="constant"):
    shares: list[float]
    inputs: Count

    def model(self, socket: Socket) -> Model:
        _require(len(self.shares) == socket.classes)
        return ConstantModel(**structs.asdict(self))


class KernelPart(Struct, tag="kernel"):
    kernel: KernelName
    gamma: float
    degree: Count
    support: list[list[float]]
    coefficients: list[float]
    bias: float

    def model(self, socket: Socket) -> Model:
        _require([len(row) for row in self.support] == [socket.width] * len(self.coefficients))
        return KernelModel(**structs.asdict(self))


class VotedPart(Struct, tag="voted"):
    voters: list[list[float]]
    votes: list[float]

    def model(self, socket: Socket) -> Model:
        _require([len(line) for line in self.voters] == [socket.width + 1] * len(self.votes))
        return VotedModel(**structs.asdict(self))


class RestPart(Struct, tag="one-vs-rest"):
    members: list["Part"]

    def model(self, socket: Socket) -> Model:
        _require(len(self.members) == socket.classes)
        return OneVsRest([member.model(socket.with_classes(2)) for member in self.members])


class PairsPart(Struct, tag="one-vs-one"):
    pairs: list[tuple[Count, Count]]
    members: list["Part"]

    def model(self, socket: Socket) -> Model:
        _require(all(low < high < socket.classes for low, high in self.pairs))
        members = [member.model(socket.with_classes(2)) for member in self.members]
        return OneVsOne(dict(zip(self.pairs, members, strict=True)), socket.classes)


class ClassesPart(Struct, tag="classes"):
    """The member's class number i is `classes[i]`: it knows only some, or has another order."""

    classes: list[Count]
    member: "Part"

    def model(self, socket: Socket) -> Model:
        known = np.array(self.classes)
        _require(len(set(self.classes)) == len(known) and known.max() < socket.classes)
        member: Any = self.member.model(socket.with_classes(len(known)))
        if len(known) < socket.classes:
            return Widened(member, known, socket.classes)
        return Reordered(member, known)


class EstimatorPart(Struct, tag="estimator"):
    object: Count
    labels: list[bool | int | str]
    sparse: bool

    def model(self, socket: Socket) -> Model:
        _require(len(self.labels) == socket.classes)
        return FittedEstimator(socket.objects[self.object], self.labels, self.sparse)


class FunctionPart(Struct, tag="function"):
    object: Count

    def model(self, socket: Socket) -> Model:
        function: Model = socket.objects[self.object]
        return function


Part: TypeAlias = (
    LinearPart
    | RulePart
    | ConstantPart
    | KernelPart
    | VotedPart
    | RestPart
    | PairsPart
    | ClassesPart
    | EstimatorPart
    | FunctionPart
)
PLAIN_PARTS = {ConstantModel: ConstantPart, KernelModel: KernelPart, VotedModel: VotedPart}


def part_of(model: Any, objects: list[Any]) -> Part:
    """What is not plain data is added to `objects`. A subclass may do anything, so it is one."""
    kind = type(model)
    if kind is Linear:
        return LinearPart(np.atleast_2d(model.packed).tolist())
    if kind in PLAIN_PARTS:
        fields = {name: np.asarray(value).tolist() for name, value in model.fields().items()}
        plain: Part = PLAIN_PARTS[kind](**fields)
        return plain
    if rule := model if kind is LinearRule else _equal_rule(model):
        return RulePart(rule.lines.tolist(), 1 if rule.tie else 0, rule.link)
    if kind is OneVsRest:
        return RestPart([part_of(member, objects) for member in model.members])
    if kind is OneVsOne:
        return PairsPart(list(model.members), [part_of(m, objects) for m in model.members.values()])
    if kind in (Widened, Reordered):
        classes = model.present if kind is Widened else model.codes
        return ClassesPart(classes.tolist(), part_of(model.model, objects))
    if kind is FittedEstimator:
        return EstimatorPart(placed(model.estimator, objects), model.labels.tolist(), model.sparse)
    return FunctionPart(placed(model, objects))


def placed(thing: Any, objects: list[Any]) -> int:
    objects.append(thing)
    return len(objects) - 1


def _equal_rule(model: Model) -> LinearRule | None:
    """For a plain class, or one a class: its weights alone, if they answer just as it does."""
    members = model.members if type(model) is OneVsRest else [model]
    lines = lines_of(model) if all(type(each) is FittedInstance for each in members) else None
    if lines is None:
        return None
    rows = np.random.default_rng(0).normal(size=(PROBES, lines.shape[1] - 1))
    if len(lines) == 1 and lines[0, :-1].any():
        rows = np.vstack((rows, *_at_boundary(rows, lines[0, :-1], lines[0, -1])))
    theirs = decide(model, rows, max(len(lines), 2))[0]
    rules = (LinearRule(lines, tie) for tie in (1, 0))
    return next((rule for rule in rules if (rule.classes_of(rows) == theirs).all()), None)


def _at_boundary(rows: Floats, weights: Floats, bias: float) -> tuple[Floats, Floats]:
    """The rows moved to within a hair of it, and some rows that score exactly 0."""
    scores = rows @ weights + bias
    near = rows - np.outer(scores * (1 - 1e-6) / (weights @ weights), weights)
    used = np.flatnonzero(weights)[:PROBES]
    used = used[-bias / weights[used] * weights[used] + bias == 0]
    on = np.zeros((len(used), len(weights)))
    on[np.arange(len(used)), used] = -bias / weights[used]
    return near, on


def _require(holds: Any) -> None:
    if not holds:
        raise ValueError("its weights do not fit its columns and classes")
