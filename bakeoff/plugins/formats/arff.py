"""ARFF as Weka reads it, and KEEL's variety of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bakeoff.core.contract.errors import InputError, counted, listed
from bakeoff.core.data.limits import check_size
from bakeoff.core.data.source import Source
from bakeoff.core.data.table import Column, Table, Texts

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
UNCOMMENTED = re.compile(rf"""(?:(?<![^\s,{{])(?:{QUOTED})|[^%])*+""")
# Weka parts values at commas and at blanks; KEEL only at commas, so its values may hold blanks.
VALUE = re.compile(rf"{QUOTED}|[^\s,]+")
PHRASE = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*?)\s*(?=,|$)")
ATTRIBUTE = re.compile(rf"({QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|([a-zA-Z]+).*)")
WEIGHT = re.compile(r"(?<=[\s,}])\{\s*([-+.\deE]+)\s*\}$")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
NUMBERS = ("numeric", "real", "integer")
GAPS = ("?", "<null>", "")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # numeric, nominal, string or date
    values: tuple[str, ...] = ()  # of a nominal one, still in their quotes

    @property
    def default(self) -> str:
        """What a sparse row means by leaving it out."""
        return "0" if self.kind == "numeric" else self.values[0] if self.values else "?"


def recognises(source: Source) -> bool:
    _, opening = next(_content(source.head), (0, ""))
    # The comments at the top may be longer than the head.
    if not opening and any(line.startswith("%") for line in source.head):
        _, opening = next(_content(source.lines()), (0, ""))
    return opening.lower().startswith("@relation")


def read(source: Source) -> Table:
    content = _content(source.lines())
    attributes, roles = _declarations(source, content)
    data = list(content)
    if not data or not attributes:
        raise InputError(f"{source.name} has no {'rows of data' if attributes else '@attribute'}")
    check_size(source.name, len(data), len(attributes))
    lines = [number for number, _ in data]
    rows = [_row(source, number, line, attributes) for number, line in data]
    columns = [
        _column(source, attribute, cells, lines)
        for attribute, cells in zip(attributes, zip(*rows, strict=True), strict=True)
    ]
    names = [attribute.name for attribute in attributes]
    table = Table(source.name, names, columns, "ARFF", lines=np.array(lines), line_word="line")
    outputs = [table.find(name) for name in roles.get("@output", ())]
    if len(outputs) > 1 and not source.options.target and not source.like:
        outputs_named = listed(roles["@output"])
        raise InputError(f"{source.name} has the outputs {outputs_named}; pick one with --target")
    table.label = outputs[0] if len(outputs) == 1 else None
    inputs = {table.locate(name) for name in roles.get("@input", ())}
    if inputs and None not in inputs:
        others = set(range(len(names))) - inputs - {table.label}
        table.unused = dict.fromkeys(sorted(others), "not among the @inputs")
    return table


def _content(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, start=1):
        if "%" in line and (found := UNCOMMENTED.match(line)):
            line = found[0]
        if line := line.strip():
            yield number, line


def _declarations(
    source: Source, content: Iterator[tuple[int, str]]
) -> tuple[list[Attribute], dict[str, list[str]]]:
    """The attributes, and the names that follow KEEL's @inputs and @outputs."""
    attributes, roles = [], {}
    for number, line in content:
        word, rest = [*line.split(maxsplit=1), ""][:2]
        keyword = word.lower().removesuffix("s")
        if keyword == "@data":
            break
        if keyword == "@attribute":
            while rest.count("{") > rest.count("}") and (more := next(content, None)):
                if more[1].startswith("@"):
                    raise source.error(number, "a list of values is never closed")
                rest += f" {more[1]}"
            attributes.append(_attribute(source, number, rest))
        elif keyword in ("@input", "@output"):
            roles[keyword] = [_unquoted(name) for name in PHRASE.findall(rest) if name]
        elif keyword != "@relation":
            raise source.error(number, f"expected @attribute or @data, not {word[:40]!r}")
    return attributes, roles


def _attribute(source: Source, number: int, declaration: str) -> Attribute:
    if not (parts := ATTRIBUTE.fullmatch(declaration)):
        raise source.error(number, "expected a name and a type after @attribute")
    name, kind = _unquoted(parts[1]), (parts[3] or "nominal").lower()
    if parts[2] is not None:
        return Attribute(name, kind, (*VALUE.findall(parts[2]), *PHRASE.findall(parts[2])))
    if kind not in (*NUMBERS, "string", "date"):
        raise source.error(number, f"'{name}' has the type {kind}, which bakeoff does not read")
    return Attribute(name, "numeric" if kind in NUMBERS else kind)


def _row(source: Source, number: int, line: str, attributes: list[Attribute]) -> list[str]:
    if line.endswith("}") and (weight := WEIGHT.search(line)):
        if not re.fullmatch(r"1(?:\.0*)?", weight[1]):
            raise source.error(number, "bakeoff cannot use instance weights; remove them")
        line = line[: weight.start()].rstrip(", \t")
    if line.startswith("{"):
        return _sparse_row(source, number, line, attributes)
    cells = VALUE.findall(line)
    if len(cells) != len(attributes) and len(phrases := PHRASE.findall(line)) > 1:
        cells = phrases
    if len(cells) != len(attributes):
        declared = counted(len(attributes), "attribute")
        raise source.error(number, f"{counted(len(cells), 'value')} for {declared}")
    return cells


def _sparse_row(source: Source, number: int, line: str, attributes: list[Attribute]) -> list[str]:
    cells = [attribute.default for attribute in attributes]
    words = VALUE.findall(line[1:-1])
    is_paired = line.endswith("}") and len(words) % 2 == 0
    if not is_paired or not all(w.isdecimal() and int(w[:9]) < len(cells) for w in words[::2]):
        raise source.error(number, f"expected {{index value, ...}} with indexes below {len(cells)}")
    for index, value in zip(words[::2], words[1::2], strict=True):
        cells[int(index[:9])] = value
    return cells


def _column(source: Source, attribute: Attribute, cells: Sequence[str], lines: list[int]) -> Column:
    written = Texts.of(cells)
    spellings = ["" if cell in GAPS else _unquoted(cell) for cell in written.spellings]

    def refusal(code: int, what: str) -> InputError:
        line = lines[int((written.codes == code).argmax())]
        return source.error(line, f"'{attribute.name}' has {spellings[code][:40]!r}, {what}")

    if attribute.kind == "numeric":
        numbers = np.full(len(spellings), np.nan)
        for code, spelling in enumerate(spellings):
            try:
                numbers[code] = float(spelling or "nan")
            except ValueError:
                if spelling not in source.options.missing:
                    raise refusal(code, "which is not a number") from None
        return numbers[written.codes]
    if attribute.kind == "nominal":
        declared = {"", *map(_unquoted, attribute.values)}
        for code, spelling in enumerate(spellings):
            if spelling not in declared:
                raise refusal(code, "which its @attribute line does not list")
    is_nominal = attribute.kind == "nominal"
    return replace(written, spellings=spellings, categorical=is_nominal, exact=is_nominal)


def _unquoted(word: str) -> str:
    if len(word) < 2 or word[0] not in "'\"" or word[-1] != word[0]:
        return word
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), word[1:-1]).strip()
