"""Lets `python -m gofish_lab` stand for the `gofish-lab` command."""

from gofish_lab.cli.main import main

if __name__ == "__main__":
    main()
