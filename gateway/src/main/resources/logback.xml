<configuration>
  <!-- Standard output belongs to each command's own result. -->
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSSXXX} %-5level %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.plangate" level="${PLANGATE_LOG:-INFO}"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
