"""What a language model adds to compiling. It reads and proposes; code checks, and the queue decides."""
