"""Languages given as probabilistic context-free grammars."""
