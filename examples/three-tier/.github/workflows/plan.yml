# Runs the tests on each pull request, and posts the plan as a comment. It needs no secrets.
name: plan

on: pull_request

permissions: {}

concurrency:
  group: plan-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # This job runs the pull request's code, so its token can only read.
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # HEAD is the merge commit, and its first parent is the base branch.
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Test, and write the plan
        env:
          BASE_SNAPSHOT: ${{ runner.temp }}/base.snapshot
          PLAN_FILE: ${{ runner.temp }}/plan.md
        run: |
          echo "### No plan: the program does not compile or does not run" > "$PLAN_FILE"
          git show HEAD^1:./testdata/stack.snapshot > "$BASE_SNAPSHOT" || echo "The base branch has no snapshot, so everything is new."
          go test -count=1 ./...
      - name: Show the plan in the run's summary
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: plan
          path: ${{ runner.temp }}/plan.md
          overwrite: true
          retention-days: 7

  # This job can write, so it runs none of that code. It also posts when the tests fail.
  # A fork's token can only read, so its plan is in the run's summary alone.
  comment:
    needs: test
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: plan
      - name: Post the plan, or update the earlier comment
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
          MARKER: <!-- driftless-plan -->
          NUMBER: ${{ github.event.pull_request.number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          RESULT: ${{ needs.test.result }}
        run: |
          if [ "$(wc -c < plan.md)" -gt 60000 ]; then
            echo "### The plan is too long for a comment, and is in the run's summary" > plan.md
          fi
          {
            echo "$MARKER"
            echo "Tests of $COMMIT: [$RESULT]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID)"
            echo
            cat plan.md
          } > comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          id=$(gh api --paginate "$issues/$NUMBER/comments" \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARKER))) | .id' | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi
