# One image serves both containers. It has few steps, since some storage drivers commit slowly.
ARG BASE=debian:bookworm-slim
FROM ${BASE}
COPY . /opt/wiki
RUN sh /opt/wiki/install.sh
