"""Has the runs that a lead chose make a queue's suggestions."""
