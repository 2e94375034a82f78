"""Arrays, compilation, and the primitives that visit one row."""
