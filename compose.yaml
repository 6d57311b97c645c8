# A cluster on one machine:  docker compose up -d --build --scale worker=4
# Put your own POSTGRES_PASSWORD, NATS_TOKEN and FETCHMILL_TOKEN in .env before the first start.
# To keep origin bytes in a bucket, add COMPOSE_PROFILES=s3, BODIES=s3://fetchmill/bodies and your own S3_SECRET there.
name: fetchmill

x-fetchmill: &fetchmill
  build: .
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: { condition: service_healthy }
    nats: { condition: service_healthy }

x-servers: &servers
  FETCHMILL_DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:-change-me}@postgres:5432/fetchmill?sslmode=disable
  FETCHMILL_NATS_URL: nats://${NATS_TOKEN:-change-me}@nats:4222
  AWS_ACCESS_KEY_ID: fetchmill
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:-change-me}
  AWS_ENDPOINT_URL_S3: http://s3:8333

x-checks: &checks
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 1m

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: fetchmill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-change-me}
    # internal/local/pgserver/postgresql.conf gives the reasons.
    command: >-
      postgres -c max_connections=300 -c shared_buffers=512MB -c max_wal_size=4GB -c checkpoint_timeout=15min
      -c autovacuum_naptime=10s -c autovacuum_vacuum_scale_factor=0.05 -c autovacuum_vacuum_cost_limit=2000
      -c jit=off -c random_page_cost=1.1 -c work_mem=16MB -c default_toast_compression=lz4 -c log_error_verbosity=terse
    shm_size: 256mb
    stop_grace_period: 1m
    ports: ["127.0.0.1:${POSTGRES_PORT:-5433}:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      # Over TCP, since the image's first, temporary server answers on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres, --dbname=fetchmill]

  nats:
    image: nats:2.15-alpine
    restart: unless-stopped
    command: [--config=/etc/nats/server.conf, --store_dir=/data, --http_port=8222, "--auth=${NATS_TOKEN:-change-me}"]
    ports: ["127.0.0.1:${NATS_PORT:-4222}:4222"]
    volumes: ["./nats/server.conf:/etc/nats/server.conf:ro", "nats:/data"]
    healthcheck:
      <<: *checks
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  # It makes the bucket on its first write.
  s3:
    image: chrislusf/seaweedfs:4.18
    profiles: [s3]
    restart: unless-stopped
    command: [server, -s3, -dir=/data, -volume.max=0, -master.volumeSizeLimitMB=1024, -master.telemetry=false]
    environment:
      AWS_ACCESS_KEY_ID: fetchmill
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET:-change-me}
    ports: ["127.0.0.1:${S3_PORT:-8333}:8333"]
    volumes: ["s3:/data"]

  worker:
    <<: *fetchmill
    command: [worker, --listen, "127.0.0.1:9090"]
    environment:
      <<: *servers
      FETCHMILL_BODIES: ${BODIES:-}
    # Docker's system call filter allows the namespaces and the chroot of Chromium's sandbox
    # only to a container that lists these. The worker itself never holds them:
    # it is not root, and no-new-privileges keeps it so.
    cap_add: [SYS_ADMIN, SYS_CHROOT]
    shm_size: 1gb
    stop_grace_period: 1m
    healthcheck:
      <<: *checks
      test: [CMD, curl, -fsS, "http://127.0.0.1:9090/healthz"]

  mcp:
    <<: *fetchmill
    command: [mcp, --http, ":8080"]
    environment:
      <<: *servers
      FETCHMILL_TOKEN: ${FETCHMILL_TOKEN:-change-me}
    ports: ["127.0.0.1:${MCP_PORT:-8080}:8080"]
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, 'curl -fsS -o /dev/null -H "Authorization: Bearer $$FETCHMILL_TOKEN" http://127.0.0.1:8080/v1/tools/fetch_url']

  api:
    <<: *fetchmill
    command: [api, --listen, ":8081"]
    environment:
      <<: *servers
      FETCHMILL_TOKEN: ${FETCHMILL_TOKEN:-change-me}
    ports: ["127.0.0.1:${API_PORT:-8081}:8081"]
    healthcheck:
      <<: *checks
      test: [CMD, curl, -fsS, "http://127.0.0.1:8081/healthz"]

volumes:
  postgres:
  nats:
  s3:
