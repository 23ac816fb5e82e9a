<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfare</groupId>
    <artifactId>fanfare-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>fanfare-cli</artifactId>
  <description>Commands, log files, flags and environment.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-gateway</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-processor</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-embedded</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
