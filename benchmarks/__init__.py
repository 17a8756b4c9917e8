"""Speed, calibration and soundness. docs/benchmarks.md holds the current figures."""
