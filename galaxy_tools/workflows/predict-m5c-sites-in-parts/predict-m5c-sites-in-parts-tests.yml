- doc: Made-up genes with planted sites
  job:
    Transcripts:
      class: File
      path: test-data/transcripts.fa
      filetype: fasta
    Number of parts: 2
    Species: arabidopsis
    Highest false positive rate: 1.0
  outputs:
    Sites:
      asserts:
      - that: has_line_matching
        expression: seq_id\tposition\twindow\tscore\tfpr\tstringency.*
        n: 1
      - that: has_n_lines
        n: 6826
