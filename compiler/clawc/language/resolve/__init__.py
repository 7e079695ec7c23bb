"""Turns syntax trees into a policy, by resolving imports, names, inheritance and values."""
