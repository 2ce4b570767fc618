- id: engverify
  name: engverify
  description: Check the calculations in Jupyter notebooks, without running them
  entry: engverify check
  args: [--fail-on, contradicted]
  language: python
  files: \.ipynb$
  require_serial: true
