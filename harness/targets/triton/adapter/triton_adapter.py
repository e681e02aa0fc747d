"""Serves the adapter protocol with the Triton of the Python that runs this file."""

from tilefuzz_triton.worker import main

if __name__ == "__main__":
    main()
