"""Write the wiki from approved candidates."""
