FROM python:3.11-slim-bookworm AS build
# EXTRAS=services leaves out PyTorch, for machines that do not train.
ARG EXTRAS=models,services
WORKDIR /source
COPY . .
RUN python -m venv /opt/earmark \
    && /opt/earmark/bin/pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home earmark \
    && install --directory --owner earmark --mode 700 /data /backups
COPY --from=build /opt/earmark /opt/earmark
ENV PATH=/opt/earmark/bin:$PATH EARMARK_HOME=/data EARMARK_LOG=json HF_HOME=/data/hub
USER earmark
WORKDIR /home/earmark
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/ready/', timeout=10)"]
ENTRYPOINT ["earmark"]
CMD ["serve", "--host", "0.0.0.0"]
