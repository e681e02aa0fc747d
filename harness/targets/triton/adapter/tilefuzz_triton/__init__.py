"""Compiles the kernels that tilefuzz prints, with any release of Triton and no GPU."""
