"""Notices what the program does outside its process, and what it leaves to chance."""
