"""Text that a model writes from claims, and its checks. Answers, briefings and articles share them."""
