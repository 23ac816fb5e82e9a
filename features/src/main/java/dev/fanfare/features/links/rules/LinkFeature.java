package dev.fanfare.features.links.rules;

import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.links.LinkSchema;

/** Registers short links. */
public final class LinkFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(LinkSchema.BY_CODE, LinkSchema.AUTHORS)
        .addEffect("linked", LinkRefCountEffect.class, 1);
  }
}
