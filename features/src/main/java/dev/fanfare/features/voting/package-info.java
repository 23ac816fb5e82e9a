/** The schema of per-user votes, which are stored in the post's shard. */
@NullMarked
package dev.fanfare.features.voting;

import org.jspecify.annotations.NullMarked;
