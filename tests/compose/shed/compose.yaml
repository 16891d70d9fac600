# For tests, on the base image of the shipped packs. `tests/cli/own_sites.rs` adds a `.env`.
services:
  web:
    image: tiltyard-base:bookworm
    command: php -S 0.0.0.0:8000 -t /srv/site
    ports: ["${WEB_PORT:-8300}:8000"]
    volumes: ["./web:/srv/site:ro"]
    environment:
      DB_HOST: db
      DB_PASSWORD:
    depends_on:
      seed: { condition: service_completed_successfully }
    stop_grace_period: 1s

  seed:
    image: tiltyard-base:bookworm
    command: sh -c 'mariadb -h db -p"${DB_PASSWORD}" shed -e "INSERT INTO tools VALUES (\"rake\")"'
    depends_on: [db]

  db:
    image: ${DB_IMAGE}
    environment:
      - MARIADB_ROOT_PASSWORD=${DB_PASSWORD}
      - MARIADB_DATABASE=shed
    volumes:
      - data:/var/lib/mysql
      - ./db/init:/docker-entrypoint-initdb.d

volumes:
  data:
