"""A policy-as-code compiler for OpenClaw."""
