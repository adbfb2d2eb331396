"""The default scorer: a cheap network screens every C, and a richer one rescores the best."""

from m5c_tools.scoring.cascade.cascade import Cascade

__all__ = ["Cascade"]
