"""The terms, the records and the errors; one auction in plain Python, and the referee."""
