"""Sequences of games C_t = A_t + E_t, and whether they are decomposable."""
