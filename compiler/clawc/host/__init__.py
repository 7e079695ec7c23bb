"""The edge: files, git, SQLite and the `openclaw` program."""
