# Stand-ins for the images that compose.yaml names, for machines that reach no image registry.

FROM debian:trixie-slim AS base
# Behind a proxy that re-signs TLS, pip needs the certificates that pip on the host trusts.
COPY certificates.pem /opt/
ENV PIP_CERT=/opt/certificates.pem

# Debian's PostgreSQL 17 and Redis 8, started as the official images start theirs.
FROM debian:trixie-slim AS servers
RUN mkdir -p /etc/postgresql-common \
 && echo 'create_main_cluster = false' > /etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends postgresql-17 redis-server \
 && install -d -o postgres -g postgres -m 700 /var/lib/postgresql/data
ENV PATH=/usr/lib/postgresql/17/bin:$PATH PGDATA=/var/lib/postgresql/data
COPY start-postgres /usr/local/bin/
USER postgres
STOPSIGNAL SIGINT
CMD ["start-postgres"]
