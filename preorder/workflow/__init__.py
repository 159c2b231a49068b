"""The jobs that a config asks for, each named by what it is made from, and how they are run."""
