"""One update rule a file."""

from bakeoff import Learner
from bakeoff.plugins.learners.adaline import adaline
from bakeoff.plugins.learners.averaged_perceptron import averaged_perceptron
from bakeoff.plugins.learners.baseline import baseline
from bakeoff.plugins.learners.kernel_perceptron import kernel_perceptron
from bakeoff.plugins.learners.least_squares import least_squares
from bakeoff.plugins.learners.logistic import logistic
from bakeoff.plugins.learners.margin_perceptron import margin_perceptron
from bakeoff.plugins.learners.perceptron import perceptron
from bakeoff.plugins.learners.pocket import pocket
from bakeoff.plugins.learners.voted_perceptron import voted_perceptron

LEARNERS: list[Learner] = [
    perceptron,
    adaline,
    pocket,
    averaged_perceptron,
    voted_perceptron,
    margin_perceptron,
    kernel_perceptron,
    least_squares,
    logistic,
    baseline,
]
