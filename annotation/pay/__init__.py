"""Active time, rates, statements and budgets."""
