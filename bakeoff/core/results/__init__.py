"""The options, the result document, and their files."""
