# A change to an imported file can break a policy that did not change, so this checks them all.
- id: clawc-check
  name: clawc check
  description: Report every error, risk, broken ceiling and failed assertion.
  language: python
  entry: clawc check
  args: [.]
  pass_filenames: false
  files: (?i)\.clawpolicy$

- id: clawc-fmt
  name: clawc fmt
  description: Lay policies out in the one style. With `--check` in its args, it changes nothing.
  language: python
  entry: clawc fmt
  files: (?i)\.clawpolicy$
