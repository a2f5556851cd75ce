"""`python -m rearguard`."""

from rearguard.cli import main

if __name__ == "__main__":
    main()
