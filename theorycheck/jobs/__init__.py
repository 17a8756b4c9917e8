"""The jobs that take a whole study, or many of them."""
