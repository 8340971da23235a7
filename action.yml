name: driftfold gate
description: Fails when a deploy would undo a change made by hand, and keeps one comment on the pull request up to date.
inputs:
  stack:
    description: The stack's name. Leave it out for every stack of a CDK app.
  template:
    description: The template that is to be deployed.
  change-set:
    description: A change set in place of the template. A SAM app needs it.
  fail-on:
    description: The lowest severity that fails the job, which is low, medium or high.
    default: low
  arguments:
    description: More options for `driftfold check`, quoted as for a shell.
  working-directory:
    description: Where to run it.
    default: .
  driftfold:
    description: The path of the CLI. Without it, the CLI is built from this action's source, which takes minutes.
  token:
    description: "It needs `pull-requests: write`."
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - if: inputs.driftfold == ''
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path cli --root "$RUNNER_TEMP/driftfold"
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: python3 "$GITHUB_ACTION_PATH/infra/gate.py"
      env:
        INPUT_DRIFTFOLD: ${{ inputs.driftfold || format('{0}/driftfold/bin/driftfold', runner.temp) }}
        INPUT_STACK: ${{ inputs.stack }}
        INPUT_TEMPLATE: ${{ inputs.template }}
        INPUT_CHANGE_SET: ${{ inputs.change-set }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_TOKEN: ${{ inputs.token }}
