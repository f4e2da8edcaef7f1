"""All that knows the USCBoost paper. It is a client of the harness, which never imports it."""
