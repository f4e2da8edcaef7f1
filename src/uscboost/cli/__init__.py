"""The only place that knows Hydra and argv."""
