"""What the public functions return: typed attributes, JSON, text and pictures."""
