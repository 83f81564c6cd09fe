"""Time, rates and statements."""
