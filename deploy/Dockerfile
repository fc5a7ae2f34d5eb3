# The recorder, without Electron. From the project's root: docker build -f deploy/Dockerfile -t berth .
FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN mkdir /packed && npm pack --pack-destination /packed

FROM node:24-slim
RUN --mount=from=build,source=/packed,target=/packed \
    npm install --global --ignore-scripts /packed/berth-*.tgz \
    && npm cache clean --force \
    && install -d -o node -g node -m 700 /data
USER 1000:1000
ENV BERTH_DATA_DIR=/data
VOLUME /data
EXPOSE 7447
ENTRYPOINT ["berth"]
CMD ["record", "--serve", "--address", "0.0.0.0"]
