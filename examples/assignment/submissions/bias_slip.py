import numpy as np


class Perceptron:
    def __init__(self, eta=0.01, n_iter=10):
        self.eta, self.n_iter = eta, n_iter

    def fit(self, X, y):
        self.w_, self.b_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.n_iter):
            for x, label in zip(X, y, strict=True):
                if update := self.eta * (label - self.predict(x)):
                    self.w_ += update * x
                    self.b_ = update  # the slip: this should add

    def predict(self, X):
        return np.where(X @ self.w_ + self.b_ >= 0, 1, -1)
