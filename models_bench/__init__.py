"""Models, their runs and the leaderboard."""
