# A project as people write them.
name: notes

x-common: &common
  restart: unless-stopped
  environment: &settings
    DATABASE_URL: postgres://${DB_USER:-notes}:${DB_PASSWORD}@db:5432/${DB_NAME}
    DEBUG: no

services:
  web:
    <<: *common
    build:
      context: ./web
      target: site
      args:
        - FLAVOUR=${FLAVOUR:-plain}
    environment:
      <<: *settings
      PUBLIC_URL: http://localhost:${WEB_PORT:-8000}/app
      PRICE: "$$5"
    env_file: web.env
    ports:
      - "127.0.0.1:${WEB_PORT:-8000}:3000"
      - 9229:9229
    volumes:
      - uploads:/srv/uploads
      - /var/run/docker.sock:/var/run/docker.sock
      - ~/photos:/srv/photos:ro
    depends_on:
      migrate:
        condition: service_completed_successfully
      cache:
        condition: service_healthy

  migrate:
    <<: *common
    image: notes-tools:2
    command: ./manage migrate --label "first run"
    depends_on: [db]

  cache:
    image: redis:7
    command: ["redis-server", "--requirepass", "${CACHE}"]
    privileged: true
    networks: [back]
    healthcheck:
      test: redis-cli -a '${CACHE}' ping
      interval: 1m
      retries: 5

  db:
    image: postgres:${PG_VERSION:-16}-alpine
    shm_size: 256mb
    environment:
      - POSTGRES_USER=${DB_USER:-notes}
      - POSTGRES_DB=$DB_NAME
      - POSTGRES_PASSWORD=${DB_PASSWORD:?set it}
    ports:
      - target: 5432
        published: "5432"
    volumes:
      - ./pgdata:/var/lib/postgresql/data
      - type: bind
        source: ./db
        target: /docker-entrypoint-initdb.d

  adminer:
    image: adminer
    profiles: [tools]
    ports: ["8080:8080"]

volumes:
  uploads:

networks:
  back:
