"""ffmpeg: probing and decoding recordings, and cutting the reel."""
