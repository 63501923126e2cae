"""Sums of small tables, trained on the rows with a price on their cells. docs/table-search.md explains it."""
