"""Following the ownership: which company is meant, who is behind it, and what the report says of them."""
