"""Serves the adapter protocol with the JAX of the Python that runs this file."""

import gc

if __name__ == "__main__":
    # Its imports leave no garbage, so a worker collects none until it has said hello.
    gc.disable()
    from tilefuzz_pallas.worker import main

    main()
