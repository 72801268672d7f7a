# One image for the web server, the scheduler and the workers. Bots never run in it.
ARG BASE_IMAGE=debian:trixie-slim
FROM ${BASE_IMAGE}
# gcc compiles a game's native model, for the Python bots that use it.
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates curl gcc libc6-dev python3 python3-venv \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /data --no-create-home hegemon \
 && install -d -o hegemon -g hegemon -m 700 /data \
 && python3 -m venv /opt/hegemon
ENV PATH=/opt/hegemon/bin:$PATH PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1 HEGEMON_DATA=/data

# The libraries first, so that a change to the code does not fetch them again.
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN python -c "import tomllib; p = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
extras = p['optional-dependencies']; \
print(*p['dependencies'], *extras['models'], *extras['postgres'], *extras['s3'], sep='\n')" > requirements.txt \
 && pip install -r requirements.txt -c constraints.txt
COPY . .
RUN pip install --no-deps .

USER hegemon
WORKDIR /data
ENTRYPOINT ["hegemon"]
CMD ["serve", "--host", "0.0.0.0"]
