"""Jobs: long work that survives a killed worker. Every job must be safe to run twice."""
