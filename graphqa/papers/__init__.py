"""The systems of Luo et al. (2020) and Zhang et al. (2019). docs/papers.md maps their sections to this code."""
