"""The calls, a module for each section of the reference. Its docstring is published too."""
