"""What belongs to one paper: its experiments, its claims and its data."""
