# Save as .github/workflows/policy.yml. It needs a copy of clawc in .clawc/.
name: Policy

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: clawc
        uses: ./.clawc
        with:
          policy: team.clawpolicy
          ceiling: ceiling.clawpolicy
      # A fork's token cannot comment. Its run still has the annotations and the job summary.
      - name: Comment with the differences
        if: ${{ !cancelled() && steps.clawc.outputs.comment && !github.event.pull_request.head.repo.fork }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          COMMENT: ${{ steps.clawc.outputs.comment }}
        run: gh pr comment "$NUMBER" --body-file "$COMMENT" --edit-last --create-if-none
