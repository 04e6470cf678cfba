"""Pages and claims as readers see them."""
