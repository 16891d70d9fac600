FROM node:22 AS site
ARG FLAVOUR
COPY . /srv

FROM site AS test
RUN npm test
