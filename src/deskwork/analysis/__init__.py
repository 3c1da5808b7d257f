"""Metrics, comparison and diagnosis. It reads run folders alone, so any old run can be reported. Internal."""
