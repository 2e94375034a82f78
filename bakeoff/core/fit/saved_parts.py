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
)
from bakeoff.core.contract.nonlinear import ConstantModel, KernelModel, KernelName, VotedModel
from bakeoff.core.numeric.arrays import Floats
from bakeoff.core.registry.entries import Form
from bakeoff.core.registry.fitted_estimator import FittedEstimator, Reordered
from bakeoff.core.registry.linear_rules import LinearRule, Link, equal_rule
from bakeoff.core.registry.plain_classes import FittedInstance
from bakeoff.core.registry.trained import Predict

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


class InstancePart(Struct, tag="instance"):
    """A plain class's methods, and how they are called."""

    form: Form
    predict: tuple[Count, bool, Count | None] | None  # an object, `at_once` and `place`
    score: Count | None
    signed: bool
    lines: list[list[float]] | None

    @classmethod
    def of(cls, model: FittedInstance, objects: list[Any]) -> "InstancePart":
        call = model.predict
        predict = (placed(call.function, objects), call.at_once, call.place) if call else None
        score = placed(model.score, objects) if model.score else None
        lines = None if model.lines is None else model.lines.tolist()
        return cls(model.form, predict, score, model.signed, lines)

    def model(self, socket: Socket) -> Model:
        call = self.predict
        predict = Predict(socket.objects[call[0]], self.form, *call[1:]) if call else None
        score = None if self.score is None else socket.objects[self.score]
        lines = None if self.lines is None else socket.lines(self.lines)
        return FittedInstance(self.form, predict, score, self.signed, lines)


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
    | InstancePart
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
    if rule := model if kind is LinearRule else equal_rule(model):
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
    if kind is FittedInstance:
        return InstancePart.of(model, objects)
    return FunctionPart(placed(model, objects))


def placed(thing: Any, objects: list[Any]) -> int:
    objects.append(thing)
    return len(objects) - 1


def _require(holds: Any) -> None:
    if not holds:
        raise ValueError("its weights do not fit its columns and classes")
