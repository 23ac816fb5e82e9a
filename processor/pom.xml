<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfare</groupId>
    <artifactId>fanfare-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fanfare-processor</artifactId>
  <description>The consume, apply, commit loop, and repair of the view.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-features</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-log</artifactId>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
