"""What the adapters that are written in Python share."""
