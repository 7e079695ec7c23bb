"""What a policy or a deployment permits, as immutable values."""
