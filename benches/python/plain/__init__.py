"""What one would plainly write in Python in place of each subcommand."""
