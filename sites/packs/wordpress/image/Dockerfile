ARG BASE=debian:bookworm-slim
FROM $BASE
COPY . /opt/site
RUN ["bash", "/opt/site/install.sh"]
CMD ["bash", "/opt/site/serve.sh"]
