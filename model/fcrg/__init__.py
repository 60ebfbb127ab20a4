"""FCRG, the fact-checking response generator of Vo and Lee (SIGIR 2019), and the wording built on it."""
