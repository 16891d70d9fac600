# One image serves the site and its database.
FROM tiltyard-test-postgresql
COPY root/bin /usr/bin
COPY root/www /www
RUN ln -s busybox /usr/bin/httpd \
  && echo 'host all all all trust' > /etc/postgresql/15/main/pg_hba.conf \
  && echo "listen_addresses = '*'" >> /etc/postgresql/15/main/postgresql.conf
CMD ["guestbook", "serve"]
