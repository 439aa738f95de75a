<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dataflow</groupId>
    <artifactId>dataflow</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>dataflow-runner</artifactId>
  <description>All that runs in a task's pod, and its image</description>

  <dependencies>
    <dependency>
      <groupId>dev.dataflow</groupId>
      <artifactId>dataflow-model</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>${duckdb.version}</version>
      <classifier>nolib</classifier>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
    </dependency>
  </dependencies>
</project>
