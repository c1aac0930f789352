channels: [conda-forge]
dependencies:
  - python=3.12
  - ollama=0.24=cpu*
  - pytorch-cpu=2.13
  - pip
  - pip:
      - litellm[proxy]==1.108.22
      - sentence-transformers==6.3.0
      - transformers==5.24.1
