"""`python -m planners` is the `mannequin` command."""

import sys

from planners.cli import main

if __name__ == "__main__":
    sys.exit(main())
