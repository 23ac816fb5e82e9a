FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -ntp -pl cli -am package -Dmaven.test.skip -Drelease.format=dir \
    && mv cli/target/release/*/fanfare-* /opt/fanfare

FROM eclipse-temurin:17-jre-noble
# curl is for health checks, and Redis for `up`.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home --home-dir /data fanfare
COPY --from=build /opt/fanfare /opt/fanfare
ENV PATH=/opt/fanfare/bin:$PATH
USER 10001
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["fanfare"]
CMD ["--help"]
