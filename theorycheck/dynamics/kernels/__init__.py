"""Fast paths behind the plain loop: compiled float64, and mpmath."""
