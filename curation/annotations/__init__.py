"""What a language model has made of sources, kept so that it is paid for once."""
