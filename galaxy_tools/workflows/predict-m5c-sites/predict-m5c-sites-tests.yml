- doc: Made-up genes with planted sites
  job:
    Transcripts:
      class: File
      path: test-data/transcripts.fa
      filetype: fasta
    Annotation:
      class: File
      path: test-data/annotation.gtf
      filetype: gtf
    Species: human
    Stringency: low
  outputs:
    Sites:
      asserts:
      - that: has_line_matching
        expression: seq_id\tposition\twindow\tscore\tfpr\tstringency.*
        n: 1
      - that: has_text
        text: genome_position
      - that: has_line_matching
        expression: rna\d+\t\d+\t[ACGUN]{20}C[ACGUN]{20}\t.*\tchr1\t.*
    Report:
      asserts:
      - that: has_size
        min: 5000
    Browser track:
      asserts:
      - that: has_line_matching
        expression: chr1\t\d+\t\d+\tm5C_\w+\t\d+\t[+-]
