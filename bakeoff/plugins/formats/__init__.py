"""The built-in file formats, in the order in which they are tried."""

from bakeoff import Format
from bakeoff.plugins.formats import arff, delimited, libsvm, parquet, spreadsheet

FORMATS = [
    Format("workbook", (".xlsx", ".xls", ".ods"), spreadsheet.read, spreadsheet.recognises),
    Format("Parquet", (".parquet",), parquet.read, parquet.recognises),
    Format("ARFF", (".arff",), arff.read, arff.recognises),
    Format("LIBSVM", (".svm", ".libsvm"), libsvm.read, libsvm.recognises),
    Format("delimited text", (".csv", ".tsv", ".txt", ".data"), delimited.read, lambda _: True),
]
