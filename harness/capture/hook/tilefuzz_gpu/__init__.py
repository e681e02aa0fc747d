"""The emulator as the GPU of PyTorch and Triton. docs/emulate.md describes it."""
