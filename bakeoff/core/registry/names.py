"""What people call the parts of a learner. All guessing from a name starts in this table."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal, TypeAlias

Role: TypeAlias = Literal[
    "fit",
    "predict",
    "score",
    "rows",
    "labels",
    "examples",
    "width",
    "count",
    "rate",
    "epochs",
    "iterations",
    "tolerance",
    "seed",
    "shuffle",
    "display",
    "intercept",
    "kept",
    "weights",
    "bias",
    "threshold",
    "updates",
    "loss",
]

_MANY = "(n|no|nb|nr|num|number|max|maximum|total|training|train)?(of)?"
_TRAIN = "(train|training)?"
_WEIGHTS = "(ws?|wts?|weights?|coefs?|coefficients|thetas?|params|pesos?|poids)"
_BIAS = "(b|b0|w0|bias|biases|biasweight|intercept|offset|theta0|sesgo|vies)"
_BEST = "(best|pocket|opt|optimal|hat)"
_FIRST = "(init|initial|start|starting|synaptic|final)?"
_ALGORITHM = "(perceptron|pla|adaline|pocket|lms|deltarule|widrowhoff|gradientdescent|sgd)"

# Each pattern matches a whole name, in lower case and without its underscores.
NAMES: dict[Role, str] = {
    # Methods and functions
    "fit": rf"(fit|train|training|learn|learning|run|execute|optimi[sz]e|solve|treinar?|treino"
    rf"|treinamento|entrenar|entrenamiento|ajustar|my|batch|online|stochastic|cyclic|naive|random"
    rf"|with|simple|standard|binary|linear|classifier|classification|do"
    rf"|{_ALGORITHM})+(model|weights|data|algorithm|algo|alg|rule|gd)?\d*",
    "predict": r"predict(ions?|class|labels?|one|row|all)?|pred|classify|test|guess|evaluate|infer"
    r"|forward|feedforward|output|query|recall|predecir|prever|predizer|clasificar|classificar",
    "score": r"decisionfunction|netinput",
    # The data
    "rows": rf"{_TRAIN}(xs?|rows|inputs?|features?|samples?|points?|patterns?|instances|entradas?"
    rf"|amostras|attributes){_TRAIN}(data|set|matrix|mat|arr|array|list|vectors?|vecs|values)?"
    r"|data(x|mat|matrix|arr)",
    "labels": rf"{_TRAIN}(true|class|desired|expected|actual|data)?(ys?|t|d|labels?|targets?"
    rf"|classes|outputs?|answers|desired|expected|salidas?|saidas?|etiquetas){_TRAIN}"
    r"(data|set|mat|arr|array|list|vector|values|true)?",
    "examples": rf"{_TRAIN}(data|dataset|datas|set|examples|s|dados|datos){_TRAIN}|train",
    "width": rf"{_MANY}(inputs?|features?|dims?|dimensions?|attributes|entradas)"
    r"(size|dim|dimension|length|len|count|num|shape)?|size|n|d|xdim|nin|infeatures|n(um)?(of)?weights",
    "count": rf"{_MANY}(samples|rows|points|examples)|m",
    # The settings
    "rate": r"eta0?|l|lr|lrate|alpha|alfa|mu|r|step|stepsize|(learn|learning|training)?(rate|step"
    r"|constant|factor|coef)|ta[sx]a(de)?(aprendizaje|aprendizado|aprendizagem)?",
    "epochs": rf"{_MANY}(epochs?|epoches|epocas?|passes)(s|count|num|max|limit)?",
    "iterations": rf"{_MANY}(iters?|itr|it|iterations?|iteraciones|iteracoes|steps|updates?|times"
    r"|rounds|loops|cycles)(count|num|max|limit|times)?|limit|t|tmax|maxt",
    "tolerance": r"tol|tolerance|eps|epsilon|precision|precisao|(min|max|target)(error|mse)"
    r"|(mse|error|loss)(threshold|tolerance|limit)",
    "seed": r"randomstate|(random)?seed",
    "shuffle": r"(do|is)?(shuffled?|rand|random|randomi[sz]ed?)",
    "display": r"verbose|verbosity|debug|log|(do|show)?(plot|draw|print|show|visuali[sz]e|animate)",
    "intercept": r"(use|add|with|has|fit|include)(bias|intercept)|biasflag",
    # What training leaves behind
    "kept": rf"{_BEST}({_WEIGHTS}|{_BIAS})|({_WEIGHTS}|{_BIAS}){_BEST}|pocket|best",
    "weights": rf"({_FIRST}|{_BEST}){_WEIGHTS}(0|vector|vec|{_FIRST}|{_BEST})",
    "bias": rf"({_FIRST}|{_BEST}){_BIAS}({_FIRST}|{_BEST})",
    "threshold": r"threshold|thresh|theta|umbral|limiar|seuil",
    "updates": r"errors",
    "loss": r"cost|losses",
}


# Part of a name -> the built-in learner that it speaks of. The first that matches counts.
LEARNERS = {
    "pocket": "pocket",
    "adaline|lms|delta|widrow": "adaline",
    "perceptron|pla": "perceptron",
}


def closeness(name: str, learner: str) -> int:
    """1 if the name speaks of that learner, -1 if of another, else 0."""
    spoken = (each for part, each in LEARNERS.items() if re.search(part, name.lower()))
    found = (
        learner
        if learner not in LEARNERS.values() and learner in name.lower()
        else next(spoken, None)
    )
    return 0 if found is None else 1 if found == learner else -1


@cache
def means(name: str, *roles: Role) -> bool:
    """Whether the name can stand for any of these."""
    plain = name.replace("_", "").lower()
    return any(re.fullmatch(NAMES[role], plain) for role in roles)


def named(names: Iterable[str], role: Role) -> list[str]:
    """Those that can stand for it, with the role's own name first."""
    return sorted((name for name in names if means(name, role)), key=lambda name: name != role)
