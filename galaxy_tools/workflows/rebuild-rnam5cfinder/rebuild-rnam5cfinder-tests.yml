- doc: Made-up genes with planted sites
  job:
    Transcripts:
      class: File
      path: test-data/transcripts.fa
      filetype: fasta
    Sites of each tissue:
      class: Collection
      collection_type: list
      elements:
      - class: File
        path: test-data/sites_liver.bed
        filetype: bed
        identifier: liver
      - class: File
        path: test-data/sites_brain.bed
        filetype: bed
        identifier: brain
    Sequences to scan:
      class: File
      path: test-data/transcripts.fa
      filetype: fasta
    Share to hold out: 0.25
    Stringency: high
    Seed: 0
  outputs:
    Metrics:
      asserts:
      - that: has_n_lines
        n: 3
      - that: has_line_matching
        expression: liver\tall\t.*
      - that: has_line_matching
        expression: brain\tall\t.*
    Sites:
      element_tests:
        liver:
          asserts:
          - that: has_line_matching
            expression: seq_id\tposition\twindow\tscore\tfpr\tstringency.*
            n: 1
          - that: has_line_matching
            expression: rna1\t159\t.*
        brain:
          asserts:
          - that: has_line_matching
            expression: seq_id\tposition\twindow\tscore\tfpr\tstringency.*
            n: 1
          - that: has_line_matching
            expression: rna1\t70\t.*
