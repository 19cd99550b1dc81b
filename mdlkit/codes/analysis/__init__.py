"""Questions about a code: its values in order, samples, explanations and Kraft's inequality."""
