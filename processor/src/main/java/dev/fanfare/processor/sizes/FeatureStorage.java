package dev.fanfare.processor.sizes;

import dev.fanfare.events.EventType;
import dev.fanfare.events.Namespace;
import dev.fanfare.events.Topic;
import dev.fanfare.features.Features;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.processor.ProcessorSchema;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The key families and input topics of each feature, as it registers them. */
final class FeatureStorage {
  static final String PROCESSOR = "processor";

  private final Map<String, String> featuresByFamily = new HashMap<>();
  private final Map<Topic, SortedSet<String>> featuresByTopic = new EnumMap<>(Topic.class);

  FeatureStorage() {
    Features.ALL.forEach(this::addFeature);
    Stream.of(ProcessorSchema.DEDUP_DAYS, ProcessorSchema.DEDUP_IDS, ProcessorSchema.SPILLED_IDS)
        .forEach(family -> featuresByFamily.put(family.name(), "event ids"));
    featuresByFamily.put("disposable", "query caches");
  }

  private void addFeature(Feature feature) {
    // A feature is named after its package, dev.fanfare.features.<name>.rules.
    String name = feature.getClass().getPackageName().replaceAll(".*\\.(\\w+)\\.rules", "$1");
    FeatureRegistry registry = FeatureRegistry.of(List.of(feature));
    registry
        .getSchema()
        .getFamilies()
        .forEach(family -> featuresByFamily.putIfAbsent(family.name(), name));
    for (EventType type : EventType.values()) {
      // The action of CART_ADD is the record CartAdd.
      String actionName = type.name().replace("_", "");
      if (registry.getActionClasses().stream()
          .anyMatch(action -> action.getSimpleName().equalsIgnoreCase(actionName))) {
        featuresByTopic.computeIfAbsent(type.getTopic(), topic -> new TreeSet<>()).add(name);
      }
    }
  }

  /**
   * Returns the feature of the key family {@code family}, or {@link #PROCESSOR} if none registers
   * it.
   */
  String getFeatureOfFamily(String family) {
    return featuresByFamily.getOrDefault(family, PROCESSOR);
  }

  /** Returns the features whose events the Kafka topic {@code topicName} contains. */
  List<String> listFeaturesOfTopic(Namespace namespace, String topicName) {
    return featuresByTopic.entrySet().stream()
        .filter(entry -> namespace.topic(entry.getKey()).equals(topicName))
        .flatMap(entry -> entry.getValue().stream())
        .toList();
  }
}
