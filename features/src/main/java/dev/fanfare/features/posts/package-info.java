/**
 * Schema and queries of posts: bodies, states with counts, and rankings. Posts are sharded by id.
 */
@NullMarked
package dev.fanfare.features.posts;

import org.jspecify.annotations.NullMarked;
