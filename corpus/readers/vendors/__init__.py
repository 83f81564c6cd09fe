"""The JSON of speech services and video sites. Only words, times, speakers and language are taken."""
