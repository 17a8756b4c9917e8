"""Speed, calibration and soundness. `python -m benchmarks` prints the tables of docs/benchmarks.md."""
