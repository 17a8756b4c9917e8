"""How formulas behave for all large t: one engine for schedules and for games."""
