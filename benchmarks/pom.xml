<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.topple</groupId>
    <artifactId>topple</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>topple-benchmarks</artifactId>
  <description>Topple beside a Kafka Streams pipeline that keeps no state.</description>

  <dependencies>
    <dependency>
      <groupId>dev.topple</groupId>
      <artifactId>topple-app</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.topple</groupId>
      <artifactId>topple-fixtures</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
