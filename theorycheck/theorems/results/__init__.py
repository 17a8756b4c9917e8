"""One file for each result. Each defines THEOREM, and `catalog` finds them all."""
