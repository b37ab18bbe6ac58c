#!/usr/bin/env python3
"""The `triagem` command, from a checkout."""

from webapp.cli import main

if __name__ == "__main__":
    main()
