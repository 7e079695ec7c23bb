"""`clawc audit`: checks that need the host's files and programs."""
