package dev.fanfare.features.api;

/** A group of event types with the state that they maintain, such as voting or carts. */
public interface Feature {
  /** Registers the feature's key families, rules, effects and retention policies. */
  void register(FeatureRegistry registry);
}
