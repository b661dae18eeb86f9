"""Looking after the data: the check-up, backups, and what to do when the home does not open."""
