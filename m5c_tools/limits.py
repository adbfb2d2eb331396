"""Sizes past which input is refused. docs/limits.md gives the reasons."""

MAX_FLANK = 500
MAX_POSITION = 10**11
MAX_KMER = 6
MAX_FEATURES = 20_000
MAX_TRAINING_CELLS = 500_000_000
MAX_TREES = 5_000
# Rows squared times features: 50,000 rows with the 287 features of Dou et al. 2020.
MAX_SVM_WORK = 50_000**2 * 287
MAX_COMPARED = 1_000_000
MAX_SEARCH_POINTS = 200
MAX_SUBSETS = 100
MAX_MODEL_BYTES = 1 << 30
