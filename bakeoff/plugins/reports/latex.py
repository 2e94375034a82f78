"""The LaTeX report: a whole document for pdflatex or xelatex."""

import re

from bakeoff.core.results.document import Document
from bakeoff.plugins.reports.blocks import Bars, Block, Heading, Paragraph, Plots, TextTable
from bakeoff.plugins.reports.columns import Column, fitted
from bakeoff.plugins.reports.listing import listing
from bakeoff.plugins.reports.outline import outline, title
from bakeoff.plugins.reports.text import printable

# Characters to a line: in the preamble's \cell, and in small typewriter type.
TABLE_WIDTH = 104  # of 112: a column may come out wider than its count of characters
LISTING_WIDTH = 96
ROWS_ON_A_PAGE = 25

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,iftex,longtable}
% \fallback prints a character that no font has as its code point.
\newcommand\codepoint[1]{{\footnotesize[U+#1]}}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \newcommand\fallback[2]{\ifcsname u8:\detokenize{#1}\endcsname\else
    \DeclareUnicodeCharacter{#2}{\codepoint{#2}\allowbreak}\fi}
\else
  \usepackage{fontspec,newunicodechar}
  \newcommand\sparefont[2]{\IfFontExistsTF{#2}{\newfontfamily#1{#2}}{\let#1\relax}}
  \sparefont\firstspare{DejaVu Serif}
  \sparefont\secondspare{Noto Serif CJK SC}
  \newcommand\borrow[3]{{#1\iffontchar\font"#2 \symbol{"#2}\else#3\fi}}
  \newcommand\fallback[2]{\iffontchar\font"#2 \else\newunicodechar{#1}{%
    \borrow\firstspare{#2}{\borrow\secondspare{#2}{\normalfont\codepoint{#2}}}\allowbreak}\fi}
\fi
\newlength\cell
\setlength\cell{\dimexpr\textwidth/112}
\setlength\tabcolsep{\cell}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash\hspace{0pt}}p{#1\cell}}
\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}p{#1\cell}}
% longtable would leave its heading behind at the foot of a page.
\newcommand\keeproom{\par\ifdim\dimexpr\pagegoal-\pagetotal<9\baselineskip\newpage\fi}
\setlength\parindent{0pt}
\setlength\parskip{0.5em}
\raggedright
"""

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # A bracket or a star after \\ would be read as its argument.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "±": r"\textpm{}",
        # Two control characters, which printable text never holds, mark places in it.
        "\0": "{}",
        "\1": r"\allowbreak{}",
    }
)
_LIGATURE = re.compile(r"([-,])(?=\1)")
_BREAK = re.compile(r"[:,/_](?=[^\s\d])|[^-\s:,/_]{30}(?=\S)")


def render(document: Document) -> str:
    parts = map(_written, outline(document, detailed=True))
    body = "\n\n".join([rf"{{\LARGE {_escaped(title(document))}\par}}", *filter(None, parts)])
    fallbacks = "".join(
        f"\\fallback{{{character}}}{{{ord(character):04X}}}\n"
        for character in sorted(set(body))
        if not character.isascii()
    )
    return f"{_PREAMBLE}{fallbacks}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _escaped(text: str) -> str:
    marked = _BREAK.sub("\\g<0>\1", _LIGATURE.sub("\\1\0", printable(text)))
    return marked.translate(_ESCAPES)


def _written(block: Block) -> str:
    match block:
        case Heading():
            return rf"\keeproom\{'sub' * (block.level - 1)}section*{{{_escaped(block.text)}}}"
        case Paragraph(tone="verdict"):
            return rf"\textbf{{{_escaped(block.text)}}}"
        case Paragraph():
            return _escaped(block.text)
        case TextTable():
            return "\n\n".join(_table(block, part) for part in fitted(block, TABLE_WIDTH))
        case Bars():
            return _written(block.table())
        case Plots():
            return ""
        case _:
            lines = (_escaped(line).replace(" ", "\\ ") for line in listing(block, LISTING_WIDTH))
            return (
                "{\\small\\ttfamily\n" + "\\\\\n".join(rf"\mbox{{{x}}}" for x in lines) + "\\par}"
            )


def _table(table: TextTable, columns: list[Column]) -> str:
    header, *rows = (
        " & ".join(_escaped(row[column.place]) for column in columns) + r" \\"
        for row in [table.header, *table.rows]
    )
    if len(rows) > ROWS_ON_A_PAGE:
        # With natural widths, longtable would line up only on a second run.
        kinds = "".join(map(_set_width, columns))
        opening = rf"\begin{{longtable}}[l]{{@{{}}{kinds}@{{}}}}"
        rules, closing = r"\midrule\endhead\bottomrule\endfoot", r"\end{longtable}"
    else:
        kinds = "".join(_column_type(table, column) for column in columns)
        opening = rf"\medskip\begin{{tabular}}{{@{{}}{kinds}@{{}}}}"
        rules, closing = r"\midrule", "\\bottomrule\n\\end{tabular}\\par\\medskip"
    return "\n".join(
        [r"{\footnotesize" + opening, r"\toprule", header, rules, *rows, closing + "}"]
    )


def _column_type(table: TextTable, column: Column) -> str:
    """The natural width, unless a cell must wrap or may grow into escapes and code points."""
    cells = (row[column.place].replace("±", "+") for row in [table.header, *table.rows])
    if all(len(cell) <= column.width and cell.isascii() and cell.isprintable() for cell in cells):
        return "r" if column.is_numeric else "l"
    return _set_width(column)


def _set_width(column: Column) -> str:
    return f"{'R' if column.is_numeric else 'L'}{{{column.width + 0.5}}}"
