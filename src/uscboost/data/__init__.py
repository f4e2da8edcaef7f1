"""From files to datasets, and from a training fold to numbers."""
