"""Tables as people save them, the rows that models learn from, and how errors are measured."""
