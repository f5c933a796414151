"""Reading and writing the files and links that people use."""
