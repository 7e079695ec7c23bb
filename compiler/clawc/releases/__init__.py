"""What differs between OpenClaw release lines, as data."""
