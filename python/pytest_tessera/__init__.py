"""Golden-image tests for pytest. The `golden` fixture is a `pytest_tessera.golden.Golden`."""
