/**
 * Notifications, which are merged on read from the indexes of likes, replies, reposts, mentions and
 * followers.
 */
@NullMarked
package dev.fanfare.features.notifications;

import org.jspecify.annotations.NullMarked;
