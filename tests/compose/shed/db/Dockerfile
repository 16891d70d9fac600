# Stands in for MariaDB's own image, which tests cannot pull.
FROM tiltyard-base:bookworm
COPY start /
CMD ["sh", "/start"]
