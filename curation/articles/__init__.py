"""Have a model write articles from claims, and let editors rewrite them."""
