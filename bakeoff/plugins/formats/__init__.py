"""The built-in file formats, in the order in which they are tried: binary ones first."""

from bakeoff import Format
from bakeoff.plugins.formats import (
    arff,
    delimited,
    libsvm,
    matrices,
    orange,
    parquet,
    records,
    spreadsheet,
    stata,
)

FORMATS = [
    Format("NumPy archive", (".npz",), matrices.read_npz, matrices.is_npz),
    Format("MATLAB", (".mat",), matrices.read_mat, matrices.is_mat),
    Format("workbook", (".xlsx", ".xls", ".ods"), spreadsheet.read, spreadsheet.recognises),
    Format("Parquet", (".parquet",), parquet.read, parquet.recognises),
    Format("Stata", (".dta",), stata.read, stata.recognises),
    Format("JSON", (".json", ".jsonl", ".ndjson"), records.read, records.recognises),
    Format("ARFF", (".arff",), arff.read, arff.recognises),
    Format("Orange", (".tab",), orange.read, orange.recognises),
    Format("LIBSVM", (".svm", ".libsvm"), libsvm.read, libsvm.recognises),
    Format("delimited text", (".csv", ".tsv", ".txt", ".data"), delimited.read, lambda _: True),
]
