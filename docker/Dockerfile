# From the root of the checkout: docker build -f docker/Dockerfile -t topple .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -Dmaven.test.skip package -pl dist,examples/opensearch-indexer -am \
    && mkdir /topple \
    && tar -xzf dist/target/quick/topple-*.tar.gz -C /topple --strip-components=1

FROM eclipse-temurin:17-jre AS indexer
COPY --from=build /source/examples/opensearch-indexer/target/quick/opensearch-indexer.jar /opt/indexer/
COPY --from=build /source/examples/opensearch-indexer/target/quick/lib /opt/indexer/lib
USER 10001:10001
ENTRYPOINT ["java", "-jar", "/opt/indexer/opensearch-indexer.jar"]

FROM eclipse-temurin:17-jre AS topple
COPY --from=build /topple /opt/topple
COPY --chmod=755 docker/health /usr/local/bin/topple-health
RUN install -d -o 10001 -g 10001 /var/lib/topple
USER 10001:10001
# Topple refuses this host until it is given a token. RocksDB's memory lies outside the heap.
ENV PATH=/opt/topple/bin:$PATH \
    TOPPLE_DATA_DIR=/var/lib/topple \
    TOPPLE_HTTP_HOST=0.0.0.0 \
    JAVA_OPTS=-XX:MaxRAMPercentage=50
VOLUME /var/lib/topple
EXPOSE 21080
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m CMD ["topple-health"]
ENTRYPOINT ["topple"]
CMD ["run"]
