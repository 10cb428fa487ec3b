"""What each command does: it plans a statement, runs it and reads its rows."""
