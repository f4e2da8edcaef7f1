"""One boosting loop, its samplers and the methods built on them."""
