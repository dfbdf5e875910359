"""From what a survey, a probe or a log shows to its cause."""
