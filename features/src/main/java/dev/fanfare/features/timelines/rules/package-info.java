/**
 * The fan-out effects. A new post is sent to its author's shard, and from there to each shard that
 * has subscribers of the author.
 */
@NullMarked
package dev.fanfare.features.timelines.rules;

import org.jspecify.annotations.NullMarked;
