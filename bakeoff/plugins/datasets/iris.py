"""Anderson's irises, with the values that Fisher published.

R. A. Fisher, "The use of multiple measurements in taxonomic problems", Annals of Eugenics 7(2),
1936. The values are those that scikit-learn ships; UCI's iris.data differs in rows 35 and 38.
"""

from pathlib import Path

from bakeoff.core.data.in_memory import table_from
from bakeoff.core.data.table import Table


def iris() -> Table:
    """Fisher's 150 irises: three species, four measurements."""
    return table_from("iris", _columns(), label="species")


def iris_subset() -> Table:
    """Setosa and versicolor, by sepal length and petal length."""
    columns = _columns()
    subset = {name: columns[name][:100] for name in ("sepal_length", "petal_length", "species")}
    return table_from("iris-subset", subset, label="species")


def _columns() -> dict[str, list[float | str]]:
    lines = Path(__file__).with_name("iris.csv").read_text(encoding="ascii").splitlines()
    return {
        name: [cell if name == "species" else float(cell) for cell in cells]
        for name, *cells in zip(*(line.split(",") for line in lines), strict=True)
    }
