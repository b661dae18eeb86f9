"""The work of launch.py. It runs before anything is installed, on the standard library alone.

Set-up writes to standard error alone and reads no standard input: both streams belong to Nosce.
"""
