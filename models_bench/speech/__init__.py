"""Speech recognition: decoding, cutting, the recognisers, and the jobs that use them."""
