"""Views of a campaign, all rebuilt from its entries: sheets, the log, histories and statistics."""
