- doc: Made-up genes with planted sites
  job:
    Transcripts:
      class: File
      path: test-data/transcripts.fa
      filetype: fasta
    Known sites:
      class: File
      path: test-data/sites.bed
      filetype: bed
    Built-in model: human
    Flank: 30
    Share to hold out: 0.2
    Seed: 0
  outputs:
    Model card:
      asserts:
      - that: has_text
        text: network
    Metrics:
      asserts:
      - that: has_n_lines
        n: 3
      - that: has_line_matching
        expression: My model\tall\t.*
      - that: has_line_matching
        expression: human\tall\t.*
    Report:
      asserts:
      - that: has_size
        min: 5000
