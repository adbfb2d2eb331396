#!/usr/bin/env bash
# All five executables and a bundled model, on the example data.
set -euo pipefail

fasta-to-windows test-data/transcripts.fa --sites test-data/sites.bed --negative-ratio 2 \
    --holdout 0.3 --holdout-output test.tsv |
    encode-features -e onehot --flank 10 |
    train-model --classifier logistic -o mine.joblib

evaluate-model test.tsv --model mine.joblib --model human --report report.html >metrics.tsv
test "$(cut -f 1 metrics.tsv | xargs)" = "model mine human"
grep -q 'data:image/png' report.html

cytosines=$(grep -v '>' test-data/transcripts.fa | tr -cd C | wc -c)
test "$(predict-sites --model mouse --all test-data/transcripts.fa | wc -l)" -eq $((cytosines + 1))
