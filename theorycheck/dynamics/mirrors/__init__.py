"""Mirror maps, and their steps."""
