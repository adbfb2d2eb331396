"""The recipes of published predictors."""

from m5c_tools.scoring.recipe import Recipe

_KMERS = ("kmer:k=1", "kmer:k=2", "kmer:k=3")

PRESETS = {
    # Dou et al. 2020: 287 features, unscaled.
    "irna-m5c-svm": Recipe(
        "svm",
        {"C": "1.5"},
        ("psp:k=1", "psp:k=2", "psp:k=3", *_KMERS, "pseeiip", "pc-psednc"),
        flank=20,
    ),
    # Li et al. 2018.
    "rnam5cfinder": Recipe("rf", {"n_estimators": "300"}, ("onehot",), flank=10, negative_ratio=30),
    # The two rivals of Dou et al. 2020, whose Table 1 names their encodings but no settings.
    "irna-m5c": Recipe("rf", {}, (*_KMERS, "onehot", "nv", "pseknc"), flank=20),
    "pea-m5c": Recipe("rf", {}, ("onehot", *_KMERS, "psednc"), flank=20),
}
