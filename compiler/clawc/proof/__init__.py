"""Compares deployments, and runs the checks and builds that rely on that."""
