"""Works out what rows and columns mean, and gives one query with a row for each item of each transaction."""
