"""`python -m uscboost`, for where the script is not on the PATH."""

import sys

from uscboost.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
