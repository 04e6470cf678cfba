"""What screens and the API read about sources, the queue and its past. Nothing here writes."""
