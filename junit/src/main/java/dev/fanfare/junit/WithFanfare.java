package dev.fanfare.junit;

import dev.fanfare.client.FanfareClient;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs each test against its own empty namespace. A test method, and its {@code BeforeEach} and
 * {@code AfterEach} methods, may declare parameters of the types {@link FanfareClient}, {@link
 * Producer} and {@link FanfareInstance}.
 *
 * <p>All tests share one embedded Kafka and one Redis. {@code redis-server} or {@code
 * valkey-server} must be on PATH, unless the JUnit configuration parameter {@code
 * fanfare.redis-server} names it.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(FanfareExtension.class)
public @interface WithFanfare {
  /**
   * Settings of the namespace, such as {@code "zone=Asia/Shanghai"}. The innermost annotation
   * applies.
   */
  String[] settings() default {};
}
