<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfare</groupId>
    <artifactId>fanfare-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fanfare-redis</artifactId>
  <description>Connections to a standalone, Sentinel or Cluster Redis, and Lua script execution.</description>

  <dependencies>
    <dependency>
      <groupId>io.lettuce</groupId>
      <artifactId>lettuce-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
