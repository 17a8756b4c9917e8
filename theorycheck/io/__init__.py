"""Users' files: reading them as they were meant, and writing without harm."""
