"""Serves the adapter protocol with the Triton of the Python that runs this file."""

import gc

if __name__ == "__main__":
    # A worker is started after every failure. Its imports leave no garbage, so it collects none
    # until it has said hello.
    gc.disable()
    from tilefuzz_triton.worker import main

    main()
