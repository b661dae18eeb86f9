"""Runs Nosce on the Windows build of Python, under Wine."""
