# A gateway on PostgreSQL, reachable from this machine only. docs/install.md#compose has the steps.
name: plangate

services:
  plangate:
    image: plangate:0.1.0
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    environment:
      POSTGRES_URL: postgresql://plangate:${POSTGRES_PASSWORD:?set it in .env, with letters and digits only}@postgres:5432/plangate
      ADMIN_KEY: ${ADMIN_KEY:?set it in .env}
      AGENT_KEY: ${AGENT_KEY:?set it in .env}
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:8081:8081", "127.0.0.1:8082:8082"]
    volumes:
      # The folder, not the file, so that an editor's rename is seen.
      - ./config:/etc/plangate:ro
      - keys:/var/lib/plangate
    # Native libraries are unpacked here.
    tmpfs: ["/tmp:exec,mode=1777"]
    networks: [default, store]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 768m
    stop_grace_period: 30s
    restart: unless-stopped
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: plangate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["store:/var/lib/postgresql/data"]
    networks: [store]
    restart: unless-stopped
    healthcheck:
      # Over TCP: while it is first set up, the server already answers on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, plangate]
      interval: 2s
      retries: 30

networks:
  store: {internal: true}

volumes:
  keys:
  store:
