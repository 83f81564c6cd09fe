"""The runs that a project has chosen to write its previews."""
