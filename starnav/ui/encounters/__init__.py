"""Writing encounter tables, and throwing one by hand."""
