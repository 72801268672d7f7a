ARG BASE_IMAGE=debian:trixie-slim
FROM ${BASE_IMAGE}
ENV DEBIAN_FRONTEND=noninteractive

# What the launcher needs. Every runtime's image shares this layer.
RUN apt-get update \
 && apt-get install -y --no-install-recommends python3 libseccomp2 \
 && rm -rf /var/lib/apt/lists/*

# Java's packages fail to install without the folder for manual pages, which slim images lack.
ARG APT_PACKAGES
RUN set -f && mkdir -p /usr/share/man/man1 /bot \
 && apt-get update \
 && apt-get install -y --no-install-recommends ${APT_PACKAGES} \
 && set +f && rm -rf /var/lib/apt/lists/*

ARG PIP_PACKAGES
COPY pip-certificates.pem /opt/
RUN set -f && if [ -n "${PIP_PACKAGES}" ]; then \
      if [ -s /opt/pip-certificates.pem ]; then export PIP_CERT=/opt/pip-certificates.pem; fi; \
      python3 -m pip install --break-system-packages --no-cache-dir ${PIP_PACKAGES}; \
    fi

COPY launcher /opt/hegemon/launcher
RUN python3 -m compileall -q /opt/hegemon
LABEL org.hegemon.image=runtime
USER 65534:65534
