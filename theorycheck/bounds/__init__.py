"""Numbers that bound the gap in finite rounds. Each is rounded towards safety."""
