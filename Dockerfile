FROM python:3.13-slim

RUN python -m venv /opt/deskwork && install -d -m 1777 /cache /work
RUN --mount=target=/source \
    /opt/deskwork/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

ENV PATH=/opt/deskwork/bin:$PATH DESKWORK_CACHE=/cache HOME=/tmp
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["deskwork"]
CMD ["--help"]
