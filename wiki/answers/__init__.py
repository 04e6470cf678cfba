"""Answer a question: computed, quoted, or written by a model."""
