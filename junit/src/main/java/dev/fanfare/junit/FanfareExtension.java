package dev.fanfare.junit;

import dev.fanfare.client.FanfareClient;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Setting;
import dev.fanfare.producer.Producer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Resolves the parameters of {@link WithFanfare} tests. JUnit closes what its stores contain. */
final class FanfareExtension implements ParameterResolver {
  private static final ExtensionContext.Namespace STORE_NAMESPACE =
      ExtensionContext.Namespace.create(FanfareExtension.class);
  private static final Map<Class<?>, Function<FanfareInstance, Object>> GETTERS_BY_TYPE =
      Map.of(
          FanfareInstance.class,
          instance -> instance,
          FanfareClient.class,
          FanfareInstance::getClient,
          Producer.class,
          FanfareInstance::getProducer);

  /** Each shard adds a partition to every topic, which slows down the creation of a namespace. */
  private static final String DEFAULT_SHARD_COUNT = "2";

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return GETTERS_BY_TYPE.containsKey(parameter.getParameter().getType());
  }

  @Override
  // computeIfAbsent replaces getOrComputeIfAbsent in JUnit 6, but JUnit 5 does not have it.
  @SuppressWarnings("deprecation")
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "each test has its own %s; declare it in a test, @BeforeEach or @AfterEach method, not in %s"
              .formatted(type.getSimpleName(), parameter.getDeclaringExecutable()));
    }
    Map<Setting, String> settings = parseSettings(findSettings(context));
    String redisServer = context.getConfigurationParameter("fanfare.redis-server").orElse(null);
    LocalServers servers =
        Objects.requireNonNull(
            context
                .getRoot()
                .getStore(STORE_NAMESPACE)
                .getOrComputeIfAbsent(
                    LocalServers.class,
                    key -> LocalServers.start(redisServer),
                    LocalServers.class));
    FanfareInstance instance =
        Objects.requireNonNull(
            context
                .getStore(STORE_NAMESPACE)
                .getOrComputeIfAbsent(
                    FanfareInstance.class,
                    key -> FanfareInstance.start(servers, settings),
                    FanfareInstance.class));
    return Objects.requireNonNull(GETTERS_BY_TYPE.get(type)).apply(instance);
  }

  private static List<String> findSettings(ExtensionContext context) {
    return AnnotationSupport.findAnnotation(context.getElement(), WithFanfare.class)
        .map(annotation -> List.of(annotation.settings()))
        .or(() -> context.getParent().map(FanfareExtension::findSettings))
        .orElse(List.of());
  }

  static Map<Setting, String> parseSettings(List<String> assignments) {
    Map<Setting, String> settings = new EnumMap<>(Map.of(Setting.SHARDS, DEFAULT_SHARD_COUNT));
    for (String assignment : assignments) {
      Setting setting =
          Stream.of(Setting.values())
              .filter(candidate -> assignment.startsWith(candidate + "="))
              .findFirst()
              .orElseThrow(
                  () ->
                      new ExtensionConfigurationException(
                          "a setting must be NAME=VALUE, with NAME in %s, not %s"
                              .formatted(
                                  Arrays.toString(Setting.values()), Refusal.quote(assignment))));
      settings.put(setting, assignment.substring(assignment.indexOf('=') + 1));
    }
    return settings;
  }
}
