"""Compiling, storing and calling kernels. This is the only package that uses the internals of Numba."""
