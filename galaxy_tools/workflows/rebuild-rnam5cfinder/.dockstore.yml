version: 1.2
workflows:
  - name: main
    subclass: Galaxy
    publish: true
    primaryDescriptorPath: /rebuild-rnam5cfinder.ga
    testParameterFiles:
      - /rebuild-rnam5cfinder-tests.yml
    authors:
      - name: The m5c-tools developers
