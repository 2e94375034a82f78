"""The built-in file formats, in the order in which they are tried."""

from bakeoff.core.data.reading import Format
from bakeoff.plugins.formats import arff, delimited, libsvm, parquet, spreadsheet

FORMATS = [
    Format("workbook", (".xlsx", ".xls"), spreadsheet.recognises, spreadsheet.read, is_text=False),
    Format("Parquet", (".parquet",), parquet.recognises, parquet.read, is_text=False),
    Format("ARFF", (".arff",), arff.recognises, arff.read),
    Format("LIBSVM", (".svm", ".libsvm"), libsvm.recognises, libsvm.read),
    Format("delimited text", (".csv", ".tsv", ".txt", ".data"), lambda _: True, delimited.read),
]
