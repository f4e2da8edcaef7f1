"""CART and C4.5, compiled with numba."""
