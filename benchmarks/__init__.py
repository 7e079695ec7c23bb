"""Times clawc against its speed goals. Run it with scripts/benchmark."""
