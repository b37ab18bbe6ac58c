FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends antiword tesseract-ocr-osd tesseract-ocr-por \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && useradd --system --home-dir /data triagem \
    && install -d -o triagem -m 700 /data

USER triagem
WORKDIR /data
ENV TRIAGEM_HOME=/data TRIAGEM_LOG=json
EXPOSE 8000
ENTRYPOINT ["triagem"]
CMD ["serve", "--host", "0.0.0.0"]
