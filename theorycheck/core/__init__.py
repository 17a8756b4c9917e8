"""What every layer shares: errors, verdicts, limits, time budgets and files."""
