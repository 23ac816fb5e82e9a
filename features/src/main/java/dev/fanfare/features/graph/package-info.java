/** Schema and queries of the follow graph. A user's lists are stored in that user's shard. */
@NullMarked
package dev.fanfare.features.graph;

import org.jspecify.annotations.NullMarked;
