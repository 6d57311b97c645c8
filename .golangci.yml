version: "2"

run:
  build-tags: [full]

linters:
  # errcheck, govet, ineffassign, staticcheck and unused.
  default: standard
  # Left off: linters that count (funlen, gocyclo, mnd, lll) or ask for ceremony
  # (wrapcheck, exhaustruct, paralleltest), and gosec, which objects to every
  # file opened and program started by a tool whose job that is.
  enable:
    - bidichk # no invisible reordering of source text
    - copyloopvar
    - depguard # the direction of imports, below
    - durationcheck # a duration times a duration
    - errorlint # errors are matched through their wrapping
    - gocheckcompilerdirectives # a mistyped //go: line is silently ignored
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr # returning an error that is known to be nil
    - nolintlint # each opt-out names its linter and its reason
    - nosprintfhostport # breaks on IPv6
    - reassign
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    errcheck:
      exclude-functions:
        - (github.com/jackc/pgx/v5.Tx).Rollback # deferred, and a no-op after Commit
        - (net/http.ResponseWriter).Write # the client has gone
    gocritic:
      disabled-checks: [ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: file-length-limit
          arguments: [{ max: 400 }]
          exclude: [TEST]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
    staticcheck:
      # ST1005: messages are for users, and start with names such as Postgres.
      # QF: suggestions for an editor, not faults.
      checks: [all, -ST1000, -ST1005, -QF*]
    depguard:
      # Each rule lists all that its packages may import from this module.
      rules:
        # The vocabulary imports nothing of ours.
        jobs:
          list-mode: lax
          files: ["${base-path}/jobs/**", "!$test"]
          deny: &ours
            - pkg: github.com/fetchmill/fetchmill
              desc: imports point down the table in docs/architecture.md
        # Bytes in, answers out.
        answers:
          list-mode: lax
          files: ["**/internal/botauth/**", "**/internal/content/**", "**/internal/cookies/**", "**/internal/signin/**", "**/internal/robots/**", "**/internal/netguard/**", "**/internal/outline/**", "**/internal/terms/**", "**/internal/options/**", "**/internal/fetch/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/outline
            - github.com/fetchmill/fetchmill/internal/robots
        readers:
          list-mode: lax
          files: ["**/internal/extract/**", "**/internal/discover/**", "**/internal/volatile/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/internal/signin
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/extract
            - github.com/fetchmill/fetchmill/internal/discover
        queue:
          list-mode: lax
          files: ["**/internal/queue/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/nats
        store:
          list-mode: lax
          files: ["**/internal/store/**", "!$test", "!**/storetest/**"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/internal/cookies
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/options
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/discover
            - github.com/fetchmill/fetchmill/internal/outline
            - github.com/fetchmill/fetchmill/internal/sleep
            - github.com/fetchmill/fetchmill/internal/terms
            - github.com/fetchmill/fetchmill/internal/volatile
            - github.com/fetchmill/fetchmill/internal/store
            - github.com/fetchmill/fetchmill/migrations
        # One URL to one result: no queue and no database.
        tiers:
          list-mode: lax
          files: ["**/internal/tiers/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/internal/botauth
            - github.com/fetchmill/fetchmill/internal/cookies
            - github.com/fetchmill/fetchmill/internal/signin
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/discover
            - github.com/fetchmill/fetchmill/internal/robots
            - github.com/fetchmill/fetchmill/internal/netguard
            - github.com/fetchmill/fetchmill/internal/extract
            - github.com/fetchmill/fetchmill/internal/tiers
        worker:
          list-mode: lax
          files: ["**/internal/worker/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/internal/botauth
            - github.com/fetchmill/fetchmill/internal/cookies
            - github.com/fetchmill/fetchmill/internal/signin
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/options
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/robots
            - github.com/fetchmill/fetchmill/internal/netguard
            - github.com/fetchmill/fetchmill/internal/extract
            - github.com/fetchmill/fetchmill/internal/discover
            - github.com/fetchmill/fetchmill/internal/tiers
            - github.com/fetchmill/fetchmill/internal/store
            - github.com/fetchmill/fetchmill/internal/queue
            - github.com/fetchmill/fetchmill/internal/sleep
            - github.com/fetchmill/fetchmill/internal/webhook
            - github.com/fetchmill/fetchmill/internal/worker
        webhook:
          list-mode: lax
          files: ["**/internal/webhook/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/netguard
        backend:
          list-mode: lax
          files: ["**/internal/backend/**", "**/internal/sleep/**", "**/internal/access/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/store
            - github.com/fetchmill/fetchmill/internal/queue
        # The public package, at the root of the module.
        public:
          list-mode: lax
          files: ["${base-path}/*.go", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/internal/cookies
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/discover
            - github.com/fetchmill/fetchmill/internal/sleep
            - github.com/fetchmill/fetchmill/internal/backend
            - github.com/fetchmill/fetchmill/internal/store
            - github.com/fetchmill/fetchmill/internal/queue
        operator:
          list-mode: lax
          files: ["**/internal/operator/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill$
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/options
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/discover
            - github.com/fetchmill/fetchmill/internal/sleep
            - github.com/fetchmill/fetchmill/internal/backend
            - github.com/fetchmill/fetchmill/internal/store
            - github.com/fetchmill/fetchmill/internal/queue
        # The service is handed its worker as a function.
        local:
          list-mode: lax
          files: ["**/internal/local/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/local
            - github.com/fetchmill/fetchmill/migrations
            - github.com/fetchmill/fetchmill/nats
        # The faces reach the servers only through the public package and operator.
        mcptools:
          list-mode: lax
          files: ["**/internal/mcptools/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill$
            - github.com/fetchmill/fetchmill/internal/operator
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/access
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/discover
            - github.com/fetchmill/fetchmill/internal/outline
        api:
          list-mode: lax
          files: ["**/internal/api/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill$
            - github.com/fetchmill/fetchmill/internal/operator
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/options
            - github.com/fetchmill/fetchmill/internal/access
            - github.com/fetchmill/fetchmill/internal/api
            - github.com/fetchmill/fetchmill/internal/export
            - github.com/fetchmill/fetchmill/internal/extract/meta
        faces:
          list-mode: lax
          files: ["**/internal/dashboard/**", "**/internal/export/**", "**/internal/urllist/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill$
            - github.com/fetchmill/fetchmill/internal/operator
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/access
            - github.com/fetchmill/fetchmill/internal/content
            - github.com/fetchmill/fetchmill/internal/extract/markdown
            - github.com/fetchmill/fetchmill/internal/extract/office
            - github.com/fetchmill/fetchmill/internal/outline
        # Only the wiring of doctor and worker may see more.
        cli:
          list-mode: lax
          files: ["**/internal/cli/**", "!**/internal/cli/doctor*.go", "!**/internal/cli/worker.go", "!$test"]
          deny:
            - pkg: github.com/fetchmill/fetchmill/internal/store
              desc: use the public package or operator
            - pkg: github.com/fetchmill/fetchmill/internal/queue
              desc: use the public package or operator
            - pkg: github.com/fetchmill/fetchmill/internal/backend
              desc: use the public package or operator
        # Any package's tests may use these, so they import almost nothing.
        test-support:
          list-mode: lax
          files: ["**/internal/testenv/**", "**/internal/testweb/**", "!$test"]
          deny: *ours
          allow:
            - github.com/fetchmill/fetchmill/jobs
            - github.com/fetchmill/fetchmill/internal/fetch
            - github.com/fetchmill/fetchmill/internal/local
            - github.com/fetchmill/fetchmill/internal/store/postgres
            - github.com/fetchmill/fetchmill/nats
        product:
          list-mode: lax
          files: ["**/internal/**", "**/cmd/**", "!$test", "!**/internal/testenv/**", "!**/internal/testweb/**", "!**/storetest/**"]
          deny:
            - pkg: github.com/fetchmill/fetchmill/internal/test
              desc: test support stays out of the product

  exclusions:
    presets: [std-error-handling] # Close, Flush, Remove and printing
    rules:
      # A scripted server's write fails only when the client under test has hung up.
      - path: _test\.go$
        linters: [errcheck]
        source: \.Write\(|WriteString\(|io\.Copy

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
