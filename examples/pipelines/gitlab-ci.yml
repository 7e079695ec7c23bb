# Add to .gitlab-ci.yml. It needs a copy of clawc in .clawc/.
policy:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    POLICY: team.clawpolicy
    CEILING: ceiling.clawpolicy
  before_script:
    - pip install --constraint .clawc/constraints.txt ./.clawc
  script:
    # The ceiling is the target branch's as it is now: the branch point may have an older, wider one.
    - git fetch --no-tags -- origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - clawc check "$POLICY" --ceiling "FETCH_HEAD:$CEILING"
    - clawc diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA:$POLICY" "$POLICY" --format markdown --fail-on never >policy-diff.md
    - clawc diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA:$POLICY" "$POLICY"
    - clawc diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA:$CEILING" "$CEILING"
  artifacts:
    when: always
    expose_as: policy diff
    paths: [policy-diff.md]
