package dev.fanfare.features.notifications.rules;

import dev.fanfare.events.NotificationsRead;
import dev.fanfare.features.api.Feature;
import dev.fanfare.features.api.FeatureRegistry;
import dev.fanfare.features.notifications.NotificationSchema;

/** Registers the read marker of notifications. */
public final class NotificationFeature implements Feature {
  @Override
  public void register(FeatureRegistry registry) {
    registry
        .addTables(NotificationSchema.READ_TIMES)
        .addRule(NotificationsRead.class, new NotificationsReadRule());
  }
}
