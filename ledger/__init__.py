"""Rollbook's ledger: commands in, immutable entries out. Start from `Campaign`."""

from ledger.campaign import Campaign
from ledger.errors import Damaged, Refused

__all__ = ["Campaign", "Damaged", "Refused"]
