"""`python -m gistmill`."""

from gistmill.commands import main

if __name__ == "__main__":
    main()
