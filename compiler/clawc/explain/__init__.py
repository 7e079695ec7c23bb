"""What one agent may do, and how OpenClaw decides one command line."""
