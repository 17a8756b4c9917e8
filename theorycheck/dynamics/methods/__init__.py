"""A method is a geometry and an update rule, each written once for float64 and mpmath."""
