# Any image with Python 3.14 and its venv module will do.
ARG BASE=python:3.14-slim

FROM ${BASE} AS build
RUN python3 -m venv /opt/pca
COPY requirements.txt /source/
RUN /opt/pca/bin/pip install --no-cache-dir -r /source/requirements.txt
COPY . /source
RUN /opt/pca/bin/pip install --no-cache-dir --no-deps /source \
    && /opt/pca/bin/pip uninstall --yes pip \
    && find /opt/pca -type d -name tests -prune -exec rm -r {} +
# numba ties its cache to the CPU and to each source file's time, which layers keep only to the
# second. A generic CPU and whole seconds keep it valid wherever the image runs.
ENV NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/opt/pca/compiled
RUN find /opt/pca -name '*.py' \( -path '*/umap/*' -o -path '*/pynndescent/*' \) \
        -exec touch -d 2000-01-01 {} + \
    && /opt/pca/bin/pca-workbench compile \
    && chmod -R a+rX /opt/pca/compiled

FROM ${BASE}
COPY --from=build /opt/pca /opt/pca
ENV PATH=/opt/pca/bin:$PATH HOME=/tmp NUMBA_CPU_NAME=generic NUMBA_CACHE_DIR=/tmp/compiled \
    STREAMLIT_SERVER_ADDRESS=0.0.0.0 STREAMLIT_SERVER_PORT=8501
USER 10001:10001
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=10s --start-period=20s CMD ["pca-workbench", "health"]
# numba reads a cache only where it could also write, so it is copied to /tmp.
CMD ["sh", "-c", "cp -rT /opt/pca/compiled /tmp/compiled && exec pca-workbench"]
