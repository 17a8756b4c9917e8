"""Each guard that a proof rests on, with an input that needs it. See benchmarks/mutation.py."""
