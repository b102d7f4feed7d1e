FROM python:3.13-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends ffmpeg libgomp1 procps tesseract-ocr \
        tesseract-ocr-hin \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 gistmill \
    && install -d -o gistmill -m 700 /data /models

RUN --mount=target=/source pip install --no-cache-dir -c /source/constraints.txt "/source[evaluate]"

USER gistmill
ENV GISTMILL_DATA_DIR=/data GISTMILL_MODEL_DIR=/models
VOLUME /data /models
EXPOSE 8000
CMD ["gistmill", "serve", "--host", "0.0.0.0"]
