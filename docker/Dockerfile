# One image for the API and the workers. TORCH_INDEX picks PyTorch's build: CPU here, CUDA for a GPU worker.
FROM python:3.11-slim-bookworm AS build
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN python -m venv /opt/handfont
ENV PATH=/opt/handfont/bin:$PATH PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY constraints.txt .
RUN pip install --index-url "$TORCH_INDEX" "$(grep '^torch==' constraints.txt)"
COPY . .
RUN pip install --constraint constraints.txt ".[cluster]"

FROM python:3.11-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends potrace \
    && rm -r /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 handfont \
    && install --directory --owner handfont --mode 700 /data /storage
COPY --from=build /opt/handfont /opt/handfont
ENV PATH=/opt/handfont/bin:$PATH HANDFONT_DATA=/data NUMBA_CACHE_DIR=/data/numba
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["handfont", "serve", "--host", "0.0.0.0"]
