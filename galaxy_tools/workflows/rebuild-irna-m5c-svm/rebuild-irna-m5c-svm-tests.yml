- doc: Made-up genes with planted sites
  job:
    Training positives:
      class: File
      path: test-data/train_positive.fa
      filetype: fasta
    Training negatives:
      class: File
      path: test-data/train_negative.fa
      filetype: fasta
    Test positives:
      class: File
      path: test-data/test_positive.fa
      filetype: fasta
    Test negatives:
      class: File
      path: test-data/test_negative.fa
      filetype: fasta
    Folds: 3
    Seed: 0
  outputs:
    Features:
      asserts:
      - that: has_n_columns
        n: 291
      - that: has_n_lines
        n: 121
    Cross-validation metrics:
      asserts:
      - that: has_line_matching
        expression: irna-m5c-svm\tall\t60\t60\t.*
    Test metrics:
      asserts:
      - that: has_line_matching
        expression: iRNA-m5C_SVM\tall\t30\t30\t.*
    Report:
      asserts:
      - that: has_size
        min: 5000
