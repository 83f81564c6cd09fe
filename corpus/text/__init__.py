"""Words, stems, sentences and ROUGE, by language."""
