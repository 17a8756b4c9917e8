"""What a run or a log says about a rate."""
