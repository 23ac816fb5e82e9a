<!-- Tests break servers on purpose, so libraries stay quiet. -Dfanfare.log=INFO shows more. -->
<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="dev.fanfare" level="${fanfare.log:-WARN}"/>
  <logger name="org.apache.kafka.controller" level="${fanfare.log:-OFF}"/>
  <root level="${fanfare.log:-ERROR}">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
