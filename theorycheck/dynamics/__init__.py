"""Learning dynamics: the methods, a compiled float64 engine, and an mpmath engine."""
