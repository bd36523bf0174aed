"""Draws the report's charts. Each mark shows what one finding says, and opens its receipt."""
