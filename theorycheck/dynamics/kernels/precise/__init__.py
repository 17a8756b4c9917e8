"""The mpmath engine, at any number of digits."""
