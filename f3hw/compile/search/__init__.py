"""The search for a small structure of adders and tables. docs/area-search.md explains it."""
