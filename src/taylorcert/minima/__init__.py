"""The minimum of f_n and the complex factors of f_n, enclosed in ball arithmetic."""
