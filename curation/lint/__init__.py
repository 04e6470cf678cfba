"""Look for what an editor should mend."""
