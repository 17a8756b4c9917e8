"""Fits to sampled numbers. Nothing here proves anything."""
