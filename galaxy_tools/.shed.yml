name: m5c_tools
# Where the wrappers are meant to go. They have not been submitted.
owner: iuc
description: Predict RNA 5-methylcytosine (m5C) sites from sequence
long_description: |
  m5c-tools predicts 5-methylcytosine sites in RNA with built-in models for human, mouse, zebrafish,
  fruit fly and Arabidopsis. It also trains and evaluates models on your own bisulfite or nanopore
  calls, and rebuilds published predictors.
# The project has no public address yet. Fill these in before publishing.
homepage_url: ""
remote_repository_url: ""
type: unrestricted
categories:
  - RNA
  - Epigenetics
  - Sequence Analysis
exclude:
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}, from the m5c-tools suite"
suite:
  name: suite_m5c_tools
  description: Predict RNA 5-methylcytosine (m5C) sites, and train and evaluate models
  type: repository_suite_definition
