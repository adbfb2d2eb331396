"""The default learner. docs/learner.md says how it works."""

from m5c_tools.training.cascade.fit import fit_cascade
from m5c_tools.training.cascade.settings import Settings

__all__ = ["Settings", "fit_cascade"]
