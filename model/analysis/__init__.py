"""The language study of Vo and Lee (SIGIR 2019) on any two sets of replies, and their blind pairwise test."""
