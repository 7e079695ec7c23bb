"""Differences in meaning between postures, deployments and policies."""
