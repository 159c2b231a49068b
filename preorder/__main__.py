"""`python -m preorder`."""

from preorder.cli.main import main

if __name__ == "__main__":
    main()
