version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /rebuild-irna-m5c-svm.ga
    testParameterFiles:
      - /rebuild-irna-m5c-svm-tests.yml
    authors:
      - name: The m5c-tools developers
