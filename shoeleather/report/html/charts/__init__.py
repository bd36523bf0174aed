"""The report's charts. A chart is a statement too, so each mark shows what one finding says and opens its receipt."""
