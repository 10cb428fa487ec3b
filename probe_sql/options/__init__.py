"""The one table of options, and how flags, keywords and probe.toml are read against it."""
