"""Tests `volery fit` on flocks whose parameters are hidden, for docs/reference/fit.md."""
