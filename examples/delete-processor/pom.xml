<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.topple</groupId>
    <artifactId>topple</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>topple-example-processor</artifactId>
  <description>A worked example of a delete processor.</description>

  <dependencies>
    <dependency>
      <groupId>dev.topple</groupId>
      <artifactId>topple-propagation</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.topple</groupId>
      <artifactId>topple-fixtures</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
