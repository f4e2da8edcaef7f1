"""The parts of a goal's baselines that no library has."""
