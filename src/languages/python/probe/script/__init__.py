"""Runs the target file as the main program."""
