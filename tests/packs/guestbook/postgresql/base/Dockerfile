# Built apart, since a pack is built with no network in tests.
FROM tiltyard-base:bookworm
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql
