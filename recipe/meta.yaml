{% set name = "m5c-tools" %}
{% set version = "0.1.0" %}

package:
  name: {{ name }}
  version: {{ version }}

source:
  # The last commit of this checkout. A release gives its archive's url and sha256 instead.
  git_url: ..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vvv
  entry_points:
    - fasta-to-windows = m5c_tools.cli.fasta_to_windows:main
    - encode-features = m5c_tools.cli.encode_features:main
    - train-model = m5c_tools.cli.train_model:main
    - evaluate-model = m5c_tools.cli.evaluate_model:main
    - predict-sites = m5c_tools.cli.predict_sites:main
  run_exports:
    - {{ pin_subpackage(name, max_pin="x.x") }}

requirements:
  host:
    - python >=3.11
    - pip
    - setuptools >=68
  run:
    - python >=3.11
    - biopython >=1.83
    - click >=8.2
    - jinja2 >=3.1
    - joblib >=1.4
    - matplotlib-base >=3.9
    - numpy >=2.0
    - pyarrow >=22
    - scikit-learn >=1.7
    - scipy >=1.13
    - threadpoolctl >=3.5
    - tqdm >=4.66
    - xopen >=2.0

# These need no files, so they also run in bioconda's container. run_test.sh does the rest.
test:
  imports:
    - m5c_tools
  commands:
    - fasta-to-windows --version
    - encode-features --version
    - train-model --version
    - evaluate-model --version
    - predict-sites --version
    - printf '>rna\nAUGGAUCGGGGAUUAGG\n' | predict-sites --model human --all | grep '^rna.7'
  source_files:
    - test-data/sites.bed
    - test-data/transcripts.fa

about:
  summary: Predict RNA 5-methylcytosine (m5C) sites from sequence
  license: MIT
  license_family: MIT
  license_file: LICENSE
