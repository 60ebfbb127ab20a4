# Build from the repository's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim
# PyTorch's CPU index keeps several GB of GPU libraries out of the image.
ARG TORCH_INDEX=
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt \
        ${TORCH_INDEX:+--extra-index-url "$TORCH_INDEX"} '/source[postgresql]' \
    && useradd --system --create-home --home-dir /data factreply
USER factreply
ENV FACTREPLY_HOME=/data HF_HOME=/data/models FACTREPLY_WEB__HOST=0.0.0.0
VOLUME /data
EXPOSE 8642
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8642/healthz')"]
ENTRYPOINT ["factreply"]
CMD ["run"]
