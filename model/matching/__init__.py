"""Finding the rated claim that a post repeats."""
