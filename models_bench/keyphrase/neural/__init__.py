"""What the generators, One2Set and SEG-NET share."""
