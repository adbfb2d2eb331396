version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /predict-m5c-sites-in-parts.ga
    testParameterFiles:
      - /predict-m5c-sites-in-parts-tests.yml
    authors:
      - name: The m5c-tools developers
