# A deleted flavor breaks files that the commit does not touch, so both hooks always run, and on
# the whole index. `files` and `exclude` therefore limit nothing: give paths in `args`.
- id: qlint
  name: qlint
  description: Judge the queues and workloads of the repository as it will be committed.
  entry: qlint check --staged --quiet
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
- id: qlint-diff
  name: qlint diff
  description: Fail only on what this commit breaks.
  entry: qlint diff --base HEAD --staged --quiet
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
