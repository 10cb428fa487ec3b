"""From settings and sources to SQL, by way of the macros."""
