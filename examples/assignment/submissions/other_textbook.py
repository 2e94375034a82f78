import matplotlib.pyplot as plt
import numpy as np


def pla(data, labels, lr, max_iter):
    w = np.zeros(len(data[0]))
    for _ in range(max_iter):
        for x, t in zip(data, labels, strict=True):
            if t * (w @ x) <= 0:
                w = w + lr * t * x
    return w


rows = np.loadtxt("C:/homework/rows.txt")
plt.bar(["w0", "w1", "w2"], pla(rows[:, :3], rows[:, 3], 0.1, 100))
plt.show()
