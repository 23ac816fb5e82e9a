/** Queries of a user's votes, likes and karma, which are stored in the shards of the posts. */
@NullMarked
package dev.fanfare.features.activity;

import org.jspecify.annotations.NullMarked;
