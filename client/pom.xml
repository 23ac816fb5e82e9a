<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.fanfare</groupId>
    <artifactId>fanfare-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fanfare-client</artifactId>
  <description>The typed HTTP client that apps embed.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-events</artifactId>
    </dependency>
  </dependencies>
</project>
