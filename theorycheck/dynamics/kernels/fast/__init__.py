"""The float64 engine, compiled by numba."""
