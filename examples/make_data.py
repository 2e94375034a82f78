"""Writes the made-up files that the manual uses: visits.csv, churn.csv and new.csv."""

import numpy as np
import pandas as pd

random = np.random.default_rng(0)

# Ten visits each of 400 patients. A coin decides who is ill, so nothing can predict it.
patient = np.repeat(np.arange(400), 10)
readings = random.normal(size=(400, 6))[patient] + 0.05 * random.normal(size=(4_000, 6))
visits = pd.DataFrame(readings.round(2), columns=[f"test_{letter}" for letter in "abcdef"])
visits.insert(0, "patient", [f"P{number:03}" for number in patient])
visits["diagnosis"] = random.permutation(["ill", "well"] * 200)[patient]
visits.to_csv("visits.csv", index=False)

# Customers leave when they are new and pay much, or when they have had to call often.
rows = 1_010
customers = pd.DataFrame(
    {
        "customer": [f"C-{number:04}" for number in range(rows)],
        "months": random.integers(1, 72, rows),
        "bill": random.uniform(20, 120, rows).round(2),
        "calls": random.poisson(1.5, rows),
        "plan": random.choice(["basic", "family", "business"], rows),
    }
)
at_risk = customers.eval("(months < 24 & bill > 60) | calls > 3")
leaves = random.random(rows) < np.where(at_risk, 0.9, 0.05)
customers.assign(churn=np.where(leaves, "yes", "no"))[:1_000].to_csv("churn.csv", index=False)
customers[1_000:].to_csv("new.csv", index=False)
