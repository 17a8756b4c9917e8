"""Studies: a game family, a learner and a horizon, from TOML or from Python."""
