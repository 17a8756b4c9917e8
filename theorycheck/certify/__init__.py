"""From what the provers found to certificates, which the checker then confirms."""
