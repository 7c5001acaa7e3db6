version: "2"

run:
  timeout: 20m
  build-tags: [terraform, upgrade, xpkg]

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - godox
    - intrange
    - makezero
    - misspell
    - nilerr
    - nilnesserr
    - noctx
    - nolintlint
    - nosprintfhostport
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      # Imports run one way: cmd, pkg/cli, pkg/controller, the kinds, the helpers, apis.
      rules:
        everywhere:
          files: ["$all"]
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/cmd
              desc: nothing imports a command
            - pkg: github.com/pkg/errors
              desc: use the standard errors and fmt.Errorf
            - pkg: github.com/crossplane/crossplane-runtime/v2/pkg/errors
              desc: use the standard errors and fmt.Errorf
            - pkg: github.com/stretchr/testify
              desc: use table tests and go-cmp
            - pkg: github.com/onsi
              desc: use table tests and go-cmp
        shipped:
          files: ["${base-path}/apis/**", "${base-path}/cmd/**", "${base-path}/package/**", "${base-path}/pkg/**", "!$test"]
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/test
              desc: shipped code does not import test
        apis:
          files: ["${base-path}/apis/**", "${base-path}/package/**"]
          deny:
            - pkg: github.com/aws
              desc: the API does not depend on the AWS SDK
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg
              desc: the API imports no other part of the provider
        helpers:
          files: ["${base-path}/pkg/**", "!${base-path}/pkg/controller/**", "!${base-path}/pkg/cli/**"]
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg/controller
              desc: controllers import helpers, not the reverse
        below-cli:
          files: ["${base-path}/pkg/**", "!${base-path}/pkg/cli/**"]
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg/cli
              desc: only the commands import pkg/cli
        addon:
          files: ["${base-path}/pkg/controller/addon/**"]
          list-mode: lax
          allow:
            - github.com/provider-aws-steady/provider-aws-steady/pkg/controller/addon
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg/controller
              desc: pkg/controller imports the kinds, which import neither it nor each other
        attachment:
          files: ["${base-path}/pkg/controller/attachment/**"]
          list-mode: lax
          allow:
            - github.com/provider-aws-steady/provider-aws-steady/pkg/controller/attachment
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg/controller
              desc: pkg/controller imports the kinds, which import neither it nor each other
        certificate:
          files: ["${base-path}/pkg/controller/certificate/**"]
          list-mode: lax
          allow:
            - github.com/provider-aws-steady/provider-aws-steady/pkg/controller/certificate
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg/controller
              desc: pkg/controller imports the kinds, which import neither it nor each other
        config:
          files: ["${base-path}/pkg/controller/config/**"]
          list-mode: lax
          allow:
            - github.com/provider-aws-steady/provider-aws-steady/pkg/controller/config
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg/controller
              desc: pkg/controller imports the kinds, which import neither it nor each other
        awssim:
          files: ["${base-path}/test/awssim/**"]
          list-mode: lax
          allow:
            - github.com/provider-aws-steady/provider-aws-steady/test/awssim
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady
              desc: the simulator must not share a mistake with what it checks
        controlplane:
          files: ["${base-path}/test/harness/controlplane/**", "${base-path}/test/harness/process/**"]
          deny:
            - pkg: github.com/provider-aws-steady/provider-aws-steady/pkg
              desc: the tests of any package must be able to start a control plane
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 30
    govet:
      enable:
        - nilness
        - unusedwrite
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: file-length-limit
          arguments:
            - max: 500
  exclusions:
    generated: strict
    rules:
      # A test that holds a table and its subtests is long, not complex.
      - path: _test\.go$
        linters: [gocognit, unparam]

formatters:
  enable:
    - gci
    - gofmt
  settings:
    gci:
      sections: [standard, default, localmodule]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
