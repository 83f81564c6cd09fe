"""The study of Vico and Niehues (2022): teasers from speech, through a recogniser and a summarizer."""
