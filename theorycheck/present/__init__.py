"""Results for people: the terminal, pictures, pages and LaTeX."""
