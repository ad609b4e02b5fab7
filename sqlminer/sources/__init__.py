"""Gets rows from where they are: a database, a driver, a file or a Python object."""
