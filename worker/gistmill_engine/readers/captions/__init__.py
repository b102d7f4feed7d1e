"""Subtitles and timed transcripts."""
