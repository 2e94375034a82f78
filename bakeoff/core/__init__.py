"""Everything that holds for any learner, dataset or report. Imports no plugin."""
