"""Problems in an input, with their places."""
