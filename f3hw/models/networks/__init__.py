"""Feed-forward networks of flip-flop neurons."""
