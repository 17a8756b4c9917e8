"""Single matrix games, exactly: files, optimal strategies and whole Nash sets."""
