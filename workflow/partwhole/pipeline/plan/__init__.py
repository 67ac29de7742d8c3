"""What is settled before any job starts: the config and the data set."""
