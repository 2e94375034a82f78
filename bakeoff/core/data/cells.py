"""Decides whether a column holds numbers or categories, and reads its cells as such."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bakeoff.core.contract.errors import listed
from bakeoff.core.data.dataset import Feature
from bakeoff.core.data.marks import Marks
from bakeoff.core.data.numerals import (
    Numeral,
    category_name,
    missing_numbers,
    parse_number,
)
from bakeoff.core.data.spellings import (
    MISSING_AMONG_NUMBERS,
    MISSING_WORDS,
    in_order,
    meant_as_categories,
    missing_among,
    usual_spellings,
)
from bakeoff.core.data.table import Column, Table, Texts, as_texts
from bakeoff.core.data.values import GLANCE, Values
from bakeoff.core.numeric.arrays import Bools, Floats
from bakeoff.core.results.options import Options

STRAY_SHARE = 0.05
FEW_WORDS = 3
FEW_NUMBERS = 10


class Cells:
    """Reads the columns of one table."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table = table
        self.options = options
        self.marks = Marks(table, options.decimal)
        self._missing_numbers = missing_numbers(options.missing)

    def values(self, position: int, *, categorical: bool = False) -> Values:
        """A column as what it appears to be, or as categories if told so."""
        column = self.table.columns[position]
        if not isinstance(column, Texts):
            values = self.numbers(position)
            return values.as_categories() if categorical else values
        if categorical:
            return self.categories(position)
        mark = self.marks.of(position)
        first = () if column.categorical or column.exact else column.spellings[:GLANCE]
        numbers = sum(bool(parse_number(spelling, mark)) for spelling in first)
        if len(column.spellings) > GLANCE and numbers < GLANCE / 2:
            return self.as_written(position)  # most such columns are dropped
        if not numbers:
            return self.categories(position)
        values, words = self._parse(position, column, mark)
        if not words:
            return values
        mixed = self.categories(position)
        if _are_strays(words, values):
            mixed.problem = self._stray(position, words) + ", or the column with --categorical"
        return mixed

    def numbers(self, position: int, known_mark: str | None = None) -> Values:
        """A column that has to be numbers."""
        column = self.table.columns[position]
        if isinstance(column, Texts):
            values, words = self._parse(position, column, self.marks.of(position, known_mark))
            if words:
                values.problem = self._stray(position, words)
            return values
        if self._missing_numbers:
            column = np.where(np.isin(column, self._missing_numbers), np.nan, column)
        feature = Feature(self.table.names[position], position, decimal=self.marks.of_file or ".")
        return Values(feature, column, self._infinity(position, column))

    def as_written(self, position: int) -> Values:
        """A column of words, at little cost for each of them."""
        texts = as_texts(self.table.columns[position])
        missing = self.missing(texts.spellings, exact=texts.exact)
        data = np.arange(len(texts.spellings), dtype=np.float64)
        if missing:
            data[[spelling in missing for spelling in texts.spellings]] = np.nan
        feature = Feature(self.table.names[position], position, tuple(texts.spellings))
        return Values(feature, data[texts.codes], raw=True)

    def settled(self, column: Values) -> Values:
        """The column as it is used, once it is known not to be dropped."""
        return self.categories(column.feature.position) if column.raw else column

    def as_label(self, column: Values) -> Values:
        """The column with its classes named as they were written: 007, 1.10, or 2D."""
        position = column.feature.position
        texts = self.table.columns[position]
        if not isinstance(texts, Texts):
            return column.checked()
        if not column.checked().is_words:
            return self.categories(position, column.gaps)
        label = self.settled(column)
        if (
            "NA" in texts.spellings
            and "NA" not in label.category_names
            and not self.options.missing
        ):
            label.notes.append(
                f"'NA' in '{label.name}' is missing; --missing '?' makes it a class."
            )
        return label

    def aside(self, column: Values, rows: Bools) -> Column:
        """Numbers as they were read, and words as they were written."""
        cells = self.table.columns[column.feature.position] if column.is_words else column.data
        return cells if rows.all() else cells[rows]

    def sentences(self, position: int, rows: Bools | slice = slice(None)) -> Values:
        """A text feature, of these rows."""
        cells = as_texts(self.table.columns[position])[rows]
        texts = _tally(cells)
        for word in self.missing(list(texts)):
            del texts[word]
        feature = Feature(self.table.names[position], position, text=True)
        return Values(feature, _positions(cells, texts, {}), texts=np.array(list(texts), object))

    def categories(self, position: int, gaps: Bools | None = None) -> Values:
        """`gaps` are rows already known to be missing."""
        name = self.table.names[position]
        texts = self.named_cells(position)
        if gaps is not None and gaps.any():
            texts = Texts([*texts.spellings, ""], np.where(gaps, len(texts.spellings), texts.codes))
        counts = _tally(texts)
        missing = self.missing(texts.spellings, exact=texts.exact)
        kept = set() if self.options.missing else meant_as_categories(missing, counts)
        notes = [
            f"'{word}' in '{name}' is read as a category; --missing {word} makes it missing."
            for word in sorted(kept)
        ]
        for word in missing - kept:
            del counts[word]
        usual = {} if self.options.exact_text or texts.exact else usual_spellings(counts)
        if usual:
            merges = listed(f"'{variant}' as '{spelling}'" for variant, spelling in usual.items())
            notes.append(f"Read {merges} in '{name}'; --exact-text keeps them apart.")
        categories = tuple(in_order(word for word in counts if word not in usual))
        feature = Feature(name, position, categories, self.marks.of(position))
        return Values(feature, _positions(texts, categories, usual), notes=notes)

    def named_cells(self, position: int, known_mark: str | None = None) -> Texts:
        """A column as text, with each number under its one name."""
        column = self.table.columns[position]
        texts = as_texts(column)
        if texts.exact:
            return texts
        mark = self.marks.of(position, known_mark) if isinstance(column, Texts) else "."

        def name_of(spelling: str) -> str:
            numeral = None if spelling[:1].isalpha() else parse_number(spelling, mark)
            if numeral is None or numeral.unit or np.isinf(numeral.value):
                return spelling
            if numeral.value in self._missing_numbers:
                return ""
            return category_name(spelling, numeral.value, mark)

        return Texts([name_of(spelling) for spelling in texts.spellings], texts.codes)

    def missing(self, spellings: Sequence[str], *, exact: bool = False) -> set[str]:
        return missing_among(spellings, self.options.missing or (() if exact else MISSING_WORDS))

    def complaint(self, position: int, row: int, what: str) -> str:
        table = self.table
        return f"{table.name}, {table.place([row])}: '{table.names[position]}' has {what}"

    def _parse(self, position: int, texts: Texts, mark: str) -> tuple[Values, Counter[str]]:
        """The column's numbers, and a count of the cells that are neither numbers nor missing."""
        counts = _tally(texts)
        for word in missing_among(counts, self.options.missing or MISSING_AMONG_NUMBERS):
            del counts[word]
        parsed = {spelling: parse_number(spelling, mark) for spelling in counts}
        units: Counter[str] = Counter()
        for spelling, numeral in parsed.items():
            if numeral:
                units[numeral.unit] += counts[spelling]
        unit = max(units, key=units.__getitem__, default="")
        numerals = {s: n for s, n in parsed.items() if n and n.unit == unit}
        words = Counter({s: count for s, count in counts.items() if s not in numerals})

        numbers = np.array(
            [numerals[s].value if s in numerals else np.nan for s in texts.spellings]
        )
        numbers[np.isin(numbers, self._missing_numbers)] = np.nan
        feature = Feature(self.table.names[position], position, decimal=mark, unit=unit)
        values = Values(feature, numbers[texts.codes], notes=_number_notes(feature, numerals))
        values.problem = self._infinity(position, values.data)
        if not self.options.missing and _is_measurement(values):
            del words["None"]  # how Python writes a missing number
        return values, words

    def ambiguity(self, position: int) -> str | None:
        """The refusal for a column that reads as different numbers under the two marks."""
        if (spelling := self.marks.doubtful(position)) is None:
            return None
        row = _first_row(as_texts(self.table.columns[position]), {spelling})
        what = f"'{spelling}', in which the mark may be decimal or separate thousands"
        cure = "; name the decimal mark with --decimal . or --decimal ,"
        return self.complaint(position, row, what + cure)

    def _infinity(self, position: int, data: Floats) -> str | None:
        infinite = np.isinf(data)
        if not infinite.any():
            return None
        what = "an infinite value; correct it, or read it as missing with --missing inf,-inf"
        return self.complaint(position, int(infinite.argmax()), what)

    def _stray(self, position: int, words: Counter[str]) -> str:
        texts = as_texts(self.table.columns[position])
        row = _first_row(texts, set(words))
        word = texts.spellings[texts.codes[row]]
        may_be_header = row == 0 and not self.table.named and self.table.lines is not None
        return self.complaint(
            position,
            row,
            f"{word[:40]!r} among numbers; correct it, "
            + ("mark a header with --header, " if may_be_header else "")
            + "or declare the word with --missing",
        )


def _tally(texts: Texts) -> Counter[str]:
    counts: Counter[str] = Counter()
    for spelling, count in zip(texts.spellings, texts.counts().tolist(), strict=True):
        if count:
            counts[spelling] = counts.get(spelling, 0) + count
    return counts


def _positions(texts: Texts, names: Iterable[str], usual: Mapping[str, str]) -> Floats:
    """Each cell's position among `names`, under its usual spelling; NaN if it is not there."""
    positions = {name: float(at) for at, name in enumerate(names)}
    return np.array([positions.get(usual.get(s, s), np.nan) for s in texts.spellings])[texts.codes]


def _first_row(texts: Texts, spellings: set[str]) -> int:
    return int(np.array([s in spellings for s in texts.spellings])[texts.codes].argmax())


def _is_measurement(numbers: Values) -> bool:
    return numbers.has_more_than(FEW_NUMBERS if numbers.is_whole else FEW_WORDS)


def _are_strays(words: Counter[str], numbers: Values) -> bool:
    """Whether words among numbers are mistakes, and not the sign of a column of categories."""
    if set(words) == {"None"}:
        return False
    word_cells, number_cells = words.total(), len(numbers.present)
    if word_cells < STRAY_SHARE * (word_cells + number_cells):
        return True
    outnumbered = word_cells < number_cells
    if outnumbered and not numbers.is_whole and len(numbers.distinct) > len(words):
        return True
    if len(words) <= FEW_WORDS and _is_measurement(numbers):
        return True
    return word_cells == 1 and numbers.has_more_than(FEW_WORDS)


def _number_notes(feature: Feature, numerals: dict[str, Numeral]) -> list[str]:
    if feature.unit:
        return [f"Read '{feature.name}' as numbers in {feature.unit}."]
    if any(numeral.grouped for numeral in numerals.values()):
        return [f"Read '{feature.name}' as numbers with thousands separators."]
    return []
