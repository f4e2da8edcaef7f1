"""Plan fits, run them and store what they measured."""
