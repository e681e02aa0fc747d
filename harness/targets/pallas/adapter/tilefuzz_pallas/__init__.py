"""The adapter for Pallas. It shares the protocol module of the adapter for Triton."""
