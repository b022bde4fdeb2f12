"""Follows what the interpreter allocates, for the memory and allocation passes."""
