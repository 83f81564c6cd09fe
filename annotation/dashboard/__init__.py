"""What a lead needs each morning: pace, agreement, and whose work to look at first."""
