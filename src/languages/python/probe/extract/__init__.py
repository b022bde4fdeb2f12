"""Gathers the calls that a project's tests make."""
