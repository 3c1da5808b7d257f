"""Proof that graders are sound: spoil a correct outcome, or vary it harmlessly, and grade it. Internal."""
