"""Text to SymPy, and SymPy to numbers. Nothing that a user writes is executed."""
