"""The search for the schedule that keeps a gap soonest. Runs guide it, so it gives evidence."""
