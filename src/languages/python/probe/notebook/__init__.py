"""Runs the cells of a notebook, with no kernel."""
