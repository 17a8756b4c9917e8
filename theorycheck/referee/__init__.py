"""Recheck a saved result without trusting what produced it."""
