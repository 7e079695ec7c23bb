"""Compares an installation with its policy."""
