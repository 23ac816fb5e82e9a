<?xml version="1.0" encoding="UTF-8"?>
<!--
  An app of its own, outside Fanfare's build.
    mvn -q -pl junit -am install -Dmaven.test.skip    (in Fanfare's checkout)
    mvn -q test                                       (here, with redis-server on PATH)
    mvn -q compile exec:java                          (here, with `fanfare up` running)
-->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>fanfare-example</artifactId>
  <version>1</version>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-producer</artifactId>
      <version>0.2.0</version>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-client</artifactId>
      <version>0.2.0</version>
    </dependency>
    <!-- Fanfare has no logging back end. Replace this no-op binding with your application's. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
    </dependency>
    <dependency>
      <groupId>dev.fanfare</groupId>
      <artifactId>fanfare-junit</artifactId>
      <version>0.2.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <configuration>
          <mainClass>example.App</mainClass>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
