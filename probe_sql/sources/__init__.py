"""What users point the tool at: files, tables and frames, and the roles of their columns."""
