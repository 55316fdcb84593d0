"""Comparisons with stock GCC that the long checks and the package check share."""
