FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/orison && /opt/orison/bin/pip install --no-cache-dir -c constraints.txt ".[postgres]"

FROM python:3.13-slim
COPY --from=build /opt/orison /opt/orison
RUN useradd --uid 10001 orison && install -d -o orison -m 700 /data
ENV PATH=/opt/orison/bin:$PATH HEALTH_FILE=/tmp/orison.health
USER 10001
# The default database, orison.db, is made in the working directory.
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=2m CMD ["orison", "health"]
ENTRYPOINT ["orison"]
CMD ["run"]
