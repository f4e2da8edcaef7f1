"""Summaries, statistics and claims: frames in, frames out."""
