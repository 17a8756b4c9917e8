"""Assumption 1 for a schedule, and the regions of free parameters."""
