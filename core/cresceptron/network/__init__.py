"""The growing network of Weng, Ahuja and Huang (1993): primitives, layers, growth, backtracking."""
