version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /train-m5c-model.ga
    testParameterFiles:
      - /train-m5c-model-tests.yml
    authors:
      - name: The m5c-tools developers
