"""The results, as data: one file for each in `results`."""
