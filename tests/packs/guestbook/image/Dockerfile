FROM scratch
COPY root /
RUN ["/bin/busybox", "--install", "-s", "/bin"]
CMD ["guestbook", "serve"]
