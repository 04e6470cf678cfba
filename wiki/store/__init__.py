"""Write claims, names and indexes. The database lets this happen only inside an apply."""
