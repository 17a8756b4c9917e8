"""The theorem: Assumption 1, the guarantee that applies, and the fitted rate."""
