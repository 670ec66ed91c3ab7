"""Exact numbers: reading them, packing them, and deciding their signs."""
