"""Words, numbers and dates in English, Russian and Chinese. Internal."""
